<script setup lang="ts" generic="T">
import { NButton } from 'naive-ui'
import { useAction, useLoad } from '@/api/requests'
import DataTable, { type TableColumn } from '@/components/DataTable.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'

/** A short list in the settings, above the fields that add to it. The `name` slot draws the column of that name. */
const props = defineProps<{
  title: string
  hint: string
  addLabel: string
  valid: unknown
  columns: TableColumn<T>[]
  read: () => Promise<T[]>
  add: () => Promise<unknown>
  remove: (row: T) => Promise<unknown>
  /** What to ask before a row is removed. */
  warning?: (row: T) => string
  /** Whether a row must stay. */
  needed?: (row: T, rows: T[]) => boolean
}>()
const [action, rows] = [useAction(), useLoad(props.read)]

const submit = () => action.run(() => props.add().then(rows.reload))

function drop(row: T) {
  const work = () => props.remove(row).then(rows.reload)
  return props.warning ? action.confirm(t('common.remove'), props.warning(row), work) : action.run(work)
}
</script>

<template>
  <section class="card">
    <div class="card-head">
      <h2>{{ title }}</h2>
      <span class="muted small">{{ hint }}</span>
    </div>
    <LoadState v-slot="{ data }" :load="rows">
      <DataTable :rows="data" :columns>
        <template v-if="$slots.name" #cell-name="{ row }"><slot name="name" :row /></template>
        <template #actions="{ row }">
          <button v-if="!needed?.(row, data)" class="link" @click="drop(row)">
            {{ t('common.remove') }}
          </button>
        </template>
      </DataTable>
    </LoadState>
    <form class="filters" @submit.prevent="submit">
      <slot />
      <NButton attr-type="submit" :disabled="!valid">{{ addLabel }}</NButton>
    </form>
  </section>
</template>
