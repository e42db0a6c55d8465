<script setup lang="ts">
import { ArrowLeft } from 'lucide-vue-next'
import { type MenuOption, NMenu } from 'naive-ui'
import { type Component, computed, h } from 'vue'
import { type RouteLocationRaw, RouterLink, useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'
import { me } from '@/shell/state'
import { sections } from './routes'

const LOOK = { itemHeight: '32px', borderRadius: '6px', itemColorActive: '#e9f1f8', groupTextColor: '#5d6b7a' }
const route = useRoute()
const earlier = useRouter().options.history.state.back
const fromCase = typeof earlier === 'string' && earlier.startsWith('/cases/') ? earlier : null

const entry = (key: string, to: RouteLocationRaw, text: string, icon: Component): MenuOption => ({
  key,
  label: () => h(RouterLink, { to, class: 'row' }, () => [h(icon, { size: 16 }), text]),
})
const options = computed<MenuOption[]>(() => [
  entry('back', fromCase ?? '/', t(fromCase ? 'catalog.toCase' : 'common.toCases'), ArrowLeft),
  ...Object.entries(sections).map(([key, pages]) => ({
    type: 'group',
    key: `section-${key}`,
    label: t(`catalog.section.${key}`),
    children: pages
      .filter(({ meta }) => !meta!.admin || me.value?.admin)
      .map(({ name, meta }) => entry(String(name), { name }, t(meta!.title!), meta!.icon!)),
  })),
])
</script>

<template>
  <div class="catalog">
    <nav :aria-label="t('common.manage')">
      <NMenu :options :value="route.path.split('/')[2]" :root-indent="18" :indent="0" :theme-overrides="LOOK" />
    </nav>
    <RouterView :key="route.path" />
  </div>
</template>

<style scoped>
.catalog {
  display: grid;
  grid-template: minmax(0, 1fr) / 204px minmax(0, 1fr);
}
nav {
  overflow: hidden auto;
  border-right: 1px solid var(--line);
  background: #fff;
}
nav :deep(.n-menu-item) {
  margin-top: 3px;
}
nav :deep(.n-menu-item-group-title) {
  height: 26px;
  margin-top: 12px;
  font-size: 11px;
  letter-spacing: 0.04em;
  text-transform: uppercase;
}
nav :deep(.n-menu-item-content--selected) {
  font-weight: 600;
}
nav :deep(a) {
  gap: 10px;
}
nav :deep(a:focus-visible) {
  outline-offset: -2px;
}
</style>
