<script setup lang="ts" generic="T extends { id: string }">
import { type Component, computed } from 'vue'
import type { Load } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'

/** A short list beside its chosen row, or else its first. `texts` is the key that has its `none` and `noneHint`. */
const props = defineProps<{
  load: Load<T[]>
  entry: (row: T) => { name: string; note: string; flag?: string }
  label: string
  texts: string
  icon: Component
}>()
const chosen = defineModel<string>({ required: true })
const entries = computed(() => props.load.data?.map((row) => ({ id: row.id, ...props.entry(row) })))
const row = computed(() => props.load.data?.find(({ id }) => id === chosen.value) ?? props.load.data?.[0])
</script>

<template>
  <LoadState :load>
    <EmptyState v-if="!row" class="card" :icon :title="t(`${texts}.none`)" :hint="t(`${texts}.noneHint`)" />
    <div v-else class="split">
      <div class="card list" role="group" :aria-label="label">
        <button
          v-for="{ id, name, note, flag } in entries"
          :key="id"
          class="link quiet"
          :aria-current="id === row.id"
          @click="chosen = id"
        >
          <h3>{{ name }}</h3>
          <span class="row wrap muted small">
            {{ note }}
            <span v-if="flag" class="chip medium">{{ flag }}</span>
          </span>
        </button>
      </div>
      <div :key="row.id" class="stack"><slot :row /></div>
    </div>
  </LoadState>
</template>

<style scoped>
.split {
  display: grid;
  grid-template-columns: clamp(170px, 20%, 240px) minmax(0, 1fr);
  align-items: start;
  gap: 12px;
}
.list {
  display: grid;
  gap: 2px;
  padding: 6px;
}
.list button {
  padding: 7px 10px;
  border-radius: 6px;
  text-decoration: none;
  overflow-wrap: anywhere;
}
[aria-current='true'] {
  background: var(--tint);
}
</style>
