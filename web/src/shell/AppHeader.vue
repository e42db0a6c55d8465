<script setup lang="ts">
import { ChevronDown, ChevronRight, CircleHelp, CircleUser, Languages, Menu, SlidersHorizontal } from 'lucide-vue-next'
import { NButton, NDropdown, useMessage } from 'naive-ui'
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { auth, signOut } from '@/api/auth'
import IconButton from '@/components/IconButton.vue'
import { chooseLanguage, language, t } from '@/i18n'
import { menuOpen } from '@/menu/entries'
import SearchBox from '@/search/SearchBox.vue'
import { me, openCase } from './state'

const [route, router, message] = [useRoute(), useRouter(), useMessage()]
const hasSideMenu = computed(() => auth.signedIn && (openCase.value || route.path.startsWith('/catalog')))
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
    <span v-if="hasSideMenu" class="narrow-only">
      <IconButton
        :icon="Menu"
        :label="t('sideMenu.open')"
        aria-controls="side-menu"
        :aria-expanded="menuOpen"
        @click="menuOpen = !menuOpen"
      />
    </span>
    <RouterLink to="/" class="row brand" aria-label="Casewise">
      <img src="../logo.svg" alt="" width="24" height="24" />
      <span class="wide-only">Casewise</span>
    </RouterLink>
    <template v-if="auth.signedIn && openCase">
      <RouterLink to="/" class="muted nowrap wide-only">{{ t('page.cases') }}</RouterLink>
      <ChevronRight :size="14" class="muted wide-only" />
      <strong>{{ openCase.name }}</strong>
      <span v-if="openCase.fictional" class="chip medium nowrap wide-only">{{ t('cases.fictional') }}</span>
    </template>
    <span class="grow" />
    <SearchBox v-if="auth.signedIn && openCase" />
    <NDropdown v-if="auth.signedIn && menu.length" trigger="click" :options="menu" @select="go">
      <NButton quaternary size="small" :aria-label="t('common.manage')">
        <template #icon><SlidersHorizontal :size="15" /></template>
        <span class="wide-only">{{ t('common.manage') }}</span>
      </NButton>
    </NDropdown>
    <NButton quaternary size="small" tag="a" href="/guide.html" target="_blank" :aria-label="t('common.guide')">
      <template #icon><CircleHelp :size="15" /></template>
      <span class="wide-only">{{ t('common.guide') }}</span>
    </NButton>
    <NButton
      quaternary
      size="small"
      :aria-label="t('common.otherLanguage')"
      @click="chooseLanguage(language() === 'zh' ? 'en' : 'zh')"
    >
      <template #icon><Languages :size="15" /></template>
      <span class="wide-only">{{ t('common.otherLanguage') }}</span>
    </NButton>
    <NDropdown
      v-if="auth.signedIn && me"
      trigger="click"
      :options="[{ key: 'out', label: t('auth.signOut') }]"
      @select="signOut"
    >
      <NButton quaternary size="small" :aria-label="me.name">
        <span class="row">
          <CircleUser :size="15" />
          <span class="wide-only user">{{ me.name }}</span>
          <ChevronDown :size="13" class="wide-only" />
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
.user {
  max-width: 160px;
  line-height: 1.6;
}
.user,
strong {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
strong {
  font-weight: 600;
}
.narrow-only {
  display: none;
}
@media (max-width: 820px) {
  header {
    gap: 2px;
    padding: 0 6px;
  }
  header :deep(.n-button) {
    padding: 0 7px;
  }
  header :deep(.n-button__icon) {
    margin: 0;
  }
  .brand {
    margin: 0 6px 0 2px;
  }
  .narrow-only {
    display: flex;
  }
  .wide-only {
    display: none;
  }
}
</style>
