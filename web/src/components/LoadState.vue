<script setup lang="ts" generic="T">
import { TriangleAlert } from 'lucide-vue-next'
import { NButton, NSkeleton } from 'naive-ui'
import { explain } from '@/api/client'
import type { Load } from '@/api/requests'
import { t } from '@/i18n'
import EmptyState from './EmptyState.vue'

defineProps<{ load: Load<T>; empty?: boolean }>()
</script>

<template>
  <EmptyState
    v-if="load.error && !load.loading"
    role="alert"
    :icon="TriangleAlert"
    :title="t('common.failed')"
    :hint="explain(load.error)"
  >
    <NButton @click="load.reload">{{ t('common.retry') }}</NButton>
    <slot name="failed" />
  </EmptyState>
  <div v-else-if="load.data === undefined" class="pad stack" aria-busy="true" :aria-label="t('common.loading')">
    <NSkeleton v-for="width in ['40%', '100%', '100%', '100%', '70%']" height="18px" :width :sharp="false" />
  </div>
  <div v-else :aria-busy="load.loading" class="loaded">
    <slot v-if="empty" name="empty"><EmptyState :title="t('common.nothing')" :hint="t('common.widen')" /></slot>
    <slot v-else :data="load.data as T" />
  </div>
</template>

<style scoped>
.loaded[aria-busy='true'] {
  opacity: 0.5;
  transition: opacity 0.15s 0.15s;
}
</style>
