<script setup lang="ts">
import { ArrowLeft } from 'lucide-vue-next'
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'
import SideMenu from '@/menu/SideMenu.vue'
import { me } from '@/shell/state'
import { sections } from './routes'

const route = useRoute()
const earlier = useRouter().options.history.state.back
const fromCase = typeof earlier === 'string' && earlier.startsWith('/cases/') ? earlier : null

const back = { to: fromCase ?? '/', icon: ArrowLeft, current: false }
const menu = computed(() => [
  { entries: [{ ...back, label: t(fromCase ? 'catalog.toCase' : 'common.toCases') }] },
  ...Object.entries(sections).map(([key, pages]) => ({
    title: t(`catalog.section.${key}`),
    entries: pages
      .filter(({ meta }) => !meta!.admin || me.value?.admin)
      .map(({ name, meta }) => ({
        label: t(meta!.title!),
        icon: meta!.icon!,
        to: { name },
        current: route.path.split('/')[2] === name,
      })),
  })),
])
</script>

<template>
  <div class="catalog">
    <SideMenu :sections="menu" :label="t('common.manage')" />
    <RouterView :key="route.path" />
  </div>
</template>

<style scoped>
.catalog {
  display: grid;
  grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
}
.catalog > :last-child {
  grid-column: 2;
}
</style>
