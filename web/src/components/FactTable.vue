<script setup lang="ts">
import { computed } from 'vue'
import { t } from '@/i18n'
import { useCaseIfAny } from '@/shell/state'
import {
  type Column,
  formatted,
  handlesIn,
  isFigure,
  labelOf,
  type Party,
  type Row,
  sourceOf,
  type Value,
} from './format'
import PartyLink from './PartyLink.vue'

const props = defineProps<{
  columns: Column[]
  rows: Row[]
  /** What handles stand for: `parties` from a route, or `shown` from a tool's result. */
  parties?: Record<string, Party>
  shown?: Record<string, string>
  /** The rows are single records, with nothing further behind them. */
  single?: boolean
}>()
const current = useCaseIfAny()
const NUMBERS: Record<string, string[]> = {
  personName: ['personPhone', 'personAccount'],
  otherName: ['otherPhone', 'otherAccount'],
}

// Empty columns are left out, and a number goes under its holder's name.
const filled = computed(() => {
  const some = props.columns.filter(({ name }) => props.rows.some((row) => (row.cells[name] ?? '') !== ''))
  const paired = some.map((column) => ({
    ...column,
    under: some.find(({ name }) => NUMBERS[column.name]?.includes(name))?.name,
  }))
  return paired.filter(({ name }) => !paired.some(({ under }) => under === name))
})
const isLong = (value: Value) => String(value).length > 24
const opens = computed(() => current && !props.single && props.rows.some((row) => row.source))

function named(handle: string) {
  const party = props.parties?.[handle]
  return handle === '[N0]'
    ? t('common.unknownNumber')
    : (party?.number ?? party?.name ?? props.shown?.[handle] ?? handle)
}
</script>

<template>
  <div class="scroll-x">
    <table class="grid">
      <thead>
        <tr>
          <th
            v-for="column in filled"
            :key="column.name"
            :class="{ figure: isFigure(column), wordy: column.label.en.length > 28 }"
          >
            {{ labelOf(column) }}
          </th>
          <th v-if="opens" :aria-label="t('common.actions')" />
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, at) in rows" :key="at">
          <td
            v-for="column in filled"
            :key="column.name"
            :class="
              isFigure(column)
                ? 'figure'
                : column.unit !== 'party' && isLong(row.cells[column.name])
                  ? 'text'
                  : 'nowrap'
            "
          >
            <template v-if="column.unit === 'party'">
              <div
                v-for="name in column.under ? [column.name, column.under] : [column.name]"
                :key="name"
                class="parties"
                :class="{ 'muted small': name === column.under && row.cells[column.name] }"
              >
                <PartyLink v-for="handle in handlesIn(row.cells[name])" :key="handle" :handle>
                  {{ named(handle) }}
                </PartyLink>
              </div>
            </template>
            <button
              v-else-if="opens && isFigure(column) && Number(row.cells[column.name]) && sourceOf(row, column.name)"
              class="link"
              @click="current!.showEvidence(sourceOf(row, column.name)!, labelOf(column))"
            >
              {{ formatted(row.cells[column.name], column.unit) }}
            </button>
            <template v-else>{{ formatted(row.cells[column.name], column.unit) }}</template>
          </td>
          <td v-if="opens" class="figure">
            <button v-if="row.source" class="link" @click="current!.showEvidence(row.source)">
              {{ t('common.records') }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
th {
  min-width: 64px;
}
th.wordy {
  min-width: 124px;
}
td {
  padding-block: 5px;
}
td.text {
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
