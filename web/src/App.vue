<script setup lang="ts">
import { dateZhCN, NConfigProvider, NDialogProvider, NMessageProvider, zhCN } from 'naive-ui'
import { computed, ref, watchEffect } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { auth } from './api/auth'
import { language, t } from './i18n'
import AppHeader from './shell/AppHeader.vue'
import SignedIn from './shell/SignedIn.vue'
import SignInAgain from './shell/SignInAgain.vue'
import SignInPage from './shell/SignInPage.vue'
import { theme } from './theme'

const route = useRoute()
const ready = ref(false)
void useRouter()
  .isReady()
  .finally(() => (ready.value = true))
const locales = computed(() => (language() === 'zh' ? { locale: zhCN, dateLocale: dateZhCN } : {}))
watchEffect(() => (document.title = route.meta.title ? `${t(route.meta.title)} · Casewise` : 'Casewise'))
</script>

<template>
  <NConfigProvider abstract :theme-overrides="theme" v-bind="locales">
    <NMessageProvider>
      <NDialogProvider>
        <div v-if="ready" class="app">
          <AppHeader />
          <SignedIn v-if="auth.signedIn" :key="auth.turn" />
          <SignInPage v-else />
          <SignInAgain />
        </div>
      </NDialogProvider>
    </NMessageProvider>
  </NConfigProvider>
</template>

<style scoped>
.app {
  display: grid;
  grid-template: 48px minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}
</style>
