<script setup lang="ts">
import { List, Sparkles } from 'lucide-vue-next'
import { computed } from 'vue'
import type { Filters, Schemas } from '@/api/client'
import DataTable from '@/components/DataTable.vue'
import { count, known } from '@/components/format'
import IconButton from '@/components/IconButton.vue'
import PartyLink from '@/components/PartyLink.vue'
import { t } from '@/i18n'
import { useAnalysis } from '@/insight/analysis'
import { useCase } from '@/shell/state'
import MonthStrip from './MonthStrip.vue'

type Pair = Schemas['Pair']
const props = defineProps<{ pairs: Pair[]; filters: Filters }>()
const sort = defineModel<string | null>('sort')
const [current, analysis] = [useCase(), useAnalysis()]
const phones = (numbers: number[]) => numbers.map((no) => `[N${no}]`)

/** The months with records, for each own number that the row counts. */
function coverage(pair: Pair) {
  const { byPerson, subjects: chosen = [] } = props.filters
  const counted = ({ handle, person }: Schemas['Subject']) =>
    byPerson &&
    person &&
    person === pair.ownPerson &&
    (!chosen.length || chosen.includes(handle) || chosen.includes(person))
  return current.subjects.filter((one) => one.handle === pair.ownParty || counted(one)).map(({ months }) => months)
}

const months = computed(() => {
  const [from, to] = [props.filters.startDate?.slice(0, 7) ?? '0', props.filters.endDate?.slice(0, 7) ?? '9']
  const seen = props.pairs.flatMap((pair) => [...coverage(pair).flat(), ...Object.keys(pair.monthlyCalls)]).sort()
  const all: string[] = []
  for (
    const day = new Date(`${seen[0]}-01`);
    day <= new Date(`${seen.at(-1)}-01`);
    day.setUTCMonth(day.getUTCMonth() + 1)
  )
    all.push(day.toISOString().slice(0, 7))
  return all.filter((month) => from <= month && month <= to)
})

function showRecords(pair: Pair, months: string[]) {
  const { startDate, endDate } = props.filters
  const title = `${pair.personName ?? pair.personPhone} ↔ ${known(pair.otherName)} ${known(pair.otherPhone)}`
  current.showEvidence({ owns: pair.owns, others: pair.others, months, kind: 'call', startDate, endDate }, title)
}

const analyse = (pair: Pair) =>
  analysis.start({ ...props.filters, subjects: phones(pair.owns), others: phones(pair.others) }, 'PAIR')
</script>

<template>
  <DataTable
    v-model:sort="sort"
    class="pairs"
    :rows="pairs"
    :row-key="(pair) => pair.ownParty + pair.otherParty"
    :columns="[
      { name: 'personName', label: t('pairs.subject'), class: 'party', sortable: true },
      { name: 'otherName', label: t('pairs.contact'), class: 'party', sortable: true },
      { name: 'pairContMonthCount', label: t('pairs.months'), class: 'figure nowrap', sortable: true },
      { name: 'pairTotalCalls', label: t('pairs.calls'), class: 'figure nowrap', sortable: true },
      { name: 'continuousStartMonth', label: t('pairs.span'), class: 'span nowrap muted', sortable: true },
      { name: 'monthlyCalls', class: 'axis' },
    ]"
  >
    <template #head-monthlyCalls>
      <div class="row">
        <span class="grow nowrap">{{ months[0] }}</span>
        <span class="nowrap">{{ months.at(-1) }}</span>
      </div>
    </template>
    <template #cell-personName="{ row: pair }">
      <PartyLink :handle="pair.ownParty">
        <span>{{ pair.personName ?? t('pairs.unnamed') }}</span>
        <span class="muted small">
          {{ pair.personPhone }}
          <template v-if="pair.owns.length > 1">+{{ pair.owns.length - 1 }}</template>
        </span>
      </PartyLink>
    </template>
    <template #cell-otherName="{ row: pair }">
      <PartyLink :handle="pair.otherParty">
        <span>
          {{ known(pair.otherName) }}
          <span v-if="pair.otherTag" class="chip">{{ t(`tag.${pair.otherTag}`) }}</span>
        </span>
        <span class="muted small">
          {{ known(pair.otherPhone) }}
          <template v-if="pair.others.length > 1">+{{ pair.others.length - 1 }}</template>
        </span>
      </PartyLink>
    </template>
    <template #cell-pairContMonthCount="{ row: pair }">
      <strong>{{ pair.pairContMonthCount }}</strong>
      <div v-if="pair.runs > 1" class="muted small">
        {{ t('pairs.runs', { runs: pair.runs, longest: pair.longestRun }) }}
      </div>
    </template>
    <template #cell-pairTotalCalls="{ row: pair }">
      <button class="link" tabindex="-1" @click="showRecords(pair, pair.keptMonths)">
        {{ count(pair.pairTotalCalls) }}
      </button>
    </template>
    <template #cell-continuousStartMonth="{ row: pair }">
      {{ pair.continuousStartMonth }} ~ {{ pair.continuousEndMonth }}
    </template>
    <template #cell-monthlyCalls="{ row: pair }">
      <MonthStrip :pair :months :covered="coverage(pair)" @pick="showRecords(pair, [$event])" />
    </template>
    <template #actions="{ row: pair }">
      <IconButton :icon="List" :label="t('common.records')" @click="showRecords(pair, pair.keptMonths)" />
      <IconButton :icon="Sparkles" :label="t('pairs.analyseOne')" @click="analyse(pair)" />
    </template>
  </DataTable>
</template>

<style scoped>
.pairs :deep(td) {
  padding-block: 5px;
  line-height: 1.35;
}
.pairs :deep(td.party) {
  min-width: 108px;
  max-width: 220px;
  overflow-wrap: anywhere;
}
.pairs :deep(.party > * > span) {
  display: block;
}
.party .muted {
  white-space: nowrap;
}
.party .chip {
  padding: 0 5px;
  font-size: 11px;
}
strong {
  font-weight: 600;
}
.pairs :deep(:is(.span, .axis)) {
  padding-left: 20px;
}
.pairs :deep(.axis) {
  width: 32%;
}
.actions .n-button:not(:hover) {
  color: var(--muted);
}
.pairs :deep(td.actions) {
  width: 72px;
  padding-inline: 0 8px;
  line-height: 1;
}
@container (max-width: 860px) {
  .pairs :deep(.span) {
    display: none;
  }
}
@container (max-width: 580px) {
  .pairs :deep(.axis) {
    display: none;
  }
  .pairs :deep(:is(td, th):not(:first-child)) {
    padding-inline: 4px;
  }
  .pairs :deep(td.party) {
    min-width: 100px;
  }
}
</style>
