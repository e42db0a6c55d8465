<script setup lang="ts">
import { ChevronDown, ChevronRight, CircleUser, Languages, SlidersHorizontal } from 'lucide-vue-next'
import { NButton, NDropdown, useMessage } from 'naive-ui'
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { auth, signOut } from '@/api/auth'
import { chooseLanguage, language, t } from '@/i18n'
import { me, openCase } from './state'

const [router, message] = [useRouter(), useMessage()]
// Some of the code is fetched when it is first needed, and a new release replaces it.
addEventListener('vite:preloadError', () => message.error(t('common.reload'), { duration: 0, closable: true }))
const go = (name: string) => void router.push({ name })
const listed = (routes: typeof router.options.routes): typeof routes =>
  routes.flatMap((route) => [route, ...listed(route.children ?? [])])
const menu = computed<{ key: string; label: string }[]>(() =>
  listed(router.options.routes)
    .filter(({ meta }) => meta?.menu === 'header' && (!meta.admin || me.value?.admin))
    .map(({ name, meta }) => ({ key: String(name), label: t(meta!.title!) })),
)
</script>

<template>
  <header class="row">
    <RouterLink to="/" class="row brand">
      <img src="../logo.svg" alt="" width="24" height="24" />
      Casewise
    </RouterLink>
    <template v-if="auth.signedIn && openCase">
      <RouterLink to="/" class="muted nowrap">{{ t('page.cases') }}</RouterLink>
      <ChevronRight :size="14" class="muted" />
      <strong>{{ openCase.name }}</strong>
      <span v-if="openCase.fictional" class="chip medium nowrap">{{ t('cases.fictional') }}</span>
    </template>
    <span class="grow" />
    <NDropdown v-if="auth.signedIn && menu.length" trigger="click" :options="menu" @select="go">
      <NButton quaternary size="small">
        <template #icon><SlidersHorizontal :size="15" /></template>
        {{ t('common.manage') }}
      </NButton>
    </NDropdown>
    <NButton quaternary size="small" @click="chooseLanguage(language() === 'zh' ? 'en' : 'zh')">
      <template #icon><Languages :size="15" /></template>
      {{ t('common.otherLanguage') }}
    </NButton>
    <NDropdown
      v-if="auth.signedIn && me"
      trigger="click"
      :options="[{ key: 'out', label: t('auth.signOut') }]"
      @select="signOut"
    >
      <NButton quaternary size="small">
        <span class="row">
          <CircleUser :size="15" />
          {{ me.name }}
          <ChevronDown :size="13" />
        </span>
      </NButton>
    </NDropdown>
  </header>
</template>

<style scoped>
header {
  padding: 0 14px;
  border-bottom: 1px solid var(--line);
  background: #fff;
}
.brand {
  margin-right: 16px;
  color: var(--ink);
  font-size: 15px;
  font-weight: 650;
}
strong {
  overflow: hidden;
  font-weight: 600;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
