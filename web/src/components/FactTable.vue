<script setup lang="ts">
import { computed } from 'vue'
import { t } from '@/i18n'
import { declared } from '@/shell/declared'
import OriginalRow from '@/imports/OriginalRow.vue'
import { useCaseIfAny } from '@/shell/state'
import { type Column, formatted, handlesIn, isFigure, labelOf, type Party, type Row, sourceOf } from './format'
import DataTable from './DataTable.vue'
import PartyLink from './PartyLink.vue'

const props = defineProps<{
  columns: Column[]
  rows: Row[]
  /** What handles stand for: `parties` from a route, or `shown` from a tool's result. */
  parties?: Record<string, Party>
  shown?: Record<string, string>
  /** The rows are single records, with nothing further behind them. */
  single?: boolean
  sortable?: boolean
}>()
const sort = defineModel<string | null>('sort')
const selected = defineModel<Row[]>('selected')
const current = useCaseIfAny()

function layout(column: Column) {
  const long = column.unit !== 'party' && props.rows.some((row) => String(row.cells[column.name]).length > 24)
  const cells = isFigure(column) ? 'figure' : long ? 'text' : 'line'
  return column.label.en.length > 28 ? `${cells} wordy` : cells
}

// Empty columns are left out, and a number goes under its holder's name.
const filled = computed(() => {
  const sorted = sort.value?.replace(/^-/, '')
  const some = props.columns.filter(
    ({ name }) => name === sorted || props.rows.some((row) => (row.cells[name] ?? '') !== ''),
  )
  const under = (column: Column) =>
    some.map(({ name }) => name).filter((name) => declared.value?.holders[name] === column.name)
  return some
    .filter(({ name }) => !some.some((column) => under(column).includes(name)))
    .map((column) => ({
      name: column.name,
      names: [column.name].concat(under(column)),
      label: labelOf(column),
      class: layout(column),
      sortable: props.sortable,
      unit: column.unit,
      figure: isFigure(column),
      text: (row: Row) => restored(formatted(row.cells[column.name], column.unit)),
    }))
})
const opens = computed(() => current && !props.single && props.rows.some((row) => row.source))
// A single record knows the row of the file that it came from.
const placeOf = ({ source, cells }: Row) =>
  'sheet' in cells && source?.rows?.length === 1 ? source.rows[0] : undefined
function traceOf(row: Row) {
  const table = `${row.source?.records}/trace`
  return current && placeOf(row) && declared.value?.analyses.some(({ name }) => name === table)
    ? { name: 'trace', query: { record: placeOf(row)!.join('.') } }
    : undefined
}
const evidence = (row: Row, { name, figure }: { name: string; figure: boolean }) =>
  opens.value && figure && Number(row.cells[name]) ? sourceOf(row, name) : undefined

const keyOf = (row: Row) => JSON.stringify([row.cells, row.source])

// A tool's free text holds handles too.
const restored = (text: string) => text.replace(/\[[A-Z]\d+\]/g, (handle) => props.shown?.[handle] ?? handle)

function named(handle: string) {
  const party = props.parties?.[handle]
  return handle === '[N0]' ? t('common.unknownNumber') : party?.number || party?.name || props.shown?.[handle] || handle
}
</script>

<template>
  <DataTable
    v-model:sort="sort"
    v-model:selected="selected"
    class="fact-table"
    :rows
    :row-key="selected && keyOf"
    :columns="filled"
  >
    <template #cell="{ row, at }">
      <template v-if="filled[at].unit === 'party'">
        <div
          v-for="name in filled[at].names"
          :key="name"
          class="parties"
          :class="{ 'muted small': name !== filled[at].name && row.cells[filled[at].name] }"
        >
          <PartyLink v-for="handle in handlesIn(row.cells[name])" :key="handle" :handle>
            {{ name !== filled[at].name && parties?.[handle]?.number === '' ? t('parties.nameOnly') : named(handle) }}
          </PartyLink>
        </div>
      </template>
      <button
        v-else-if="evidence(row, filled[at])"
        class="link"
        @click="current!.showEvidence(evidence(row, filled[at])!, filled[at].label)"
      >
        {{ filled[at].text(row) }}
      </button>
      <template v-else>{{ filled[at].text(row) }}</template>
    </template>
    <template v-if="current && rows.some(placeOf)" #details="{ row }">
      <OriginalRow v-if="placeOf(row)" :place="placeOf(row)!" />
    </template>
    <template v-if="opens || rows.some(traceOf)" #actions="{ row }">
      <RouterLink v-if="traceOf(row)" :to="traceOf(row)!">{{ t('common.trace') }}</RouterLink>
      <button v-if="opens && row.source" class="link" @click="current!.showEvidence(row.source)">
        {{ t('common.records') }}
      </button>
    </template>
  </DataTable>
</template>

<style scoped>
.fact-table :deep(th) {
  min-width: 64px;
}
.fact-table :deep(th.wordy) {
  min-width: 124px;
}
.fact-table :deep(td) {
  padding-block: 5px;
}
.fact-table :deep(td.line) {
  white-space: nowrap;
}
.fact-table :deep(td.text) {
  min-width: 200px;
}
.parties {
  display: flex;
  flex-wrap: wrap;
  gap: 0 10px;
  max-width: 420px;
  line-height: 1.35;
}
</style>
