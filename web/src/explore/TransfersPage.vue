<script setup lang="ts">
import { computed } from 'vue'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FilterBar from '@/components/FilterBar.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import { declared } from '@/shell/declared'
import QuestionFilter from './QuestionFilter.vue'
import RecordFilters, { AMOUNTS, NARROWING } from './RecordFilters.vue'
import TableCard from './TableCard.vue'

const query = useQuery({
  ...OF_PAIRS,
  direction: null as string | null,
  nature: null as string | null,
  view: 'counterparty',
})
const narrowing = useQuery({ ...AMOUNTS, ...NARROWING })
// These filters choose single transfers, so using one turns to their list.
const narrowed = computed(() =>
  Object.entries(narrowing).some(([name, value]) => name !== 'page' && String(value ?? '')),
)
const view = computed({ get: () => (narrowed.value ? 'each' : query.view), set: show })
function show(chosen: string) {
  if (chosen !== 'each') Object.assign(narrowing, AMOUNTS, { ...NARROWING, hours: null })
  query.view = chosen
}
const records = computed(() => declared.value?.analyses.find(({ name }) => name === 'transfers/records'))
const natures = computed(() => records.value?.filters.find(({ name }) => name === 'nature'))
const asked = computed(() => {
  const { view: _, nature, ...filters } = query
  return view.value === 'each'
    ? { table: 'transfers/records' as const, query: { ...filters, ...narrowing, nature } }
    : { table: 'transfers/totals' as const, query: { ...filters, by: view.value } }
})
</script>

<template>
  <PageFrame :hint="t('transfers.hint')">
    <FilterBar :query of="transfers/records">
      <FilterSelect
        v-model="query.direction"
        :label="t('records.direction')"
        :width="110"
        :options="choices('transfers', ['out', 'in'])"
      />
      <QuestionFilter v-if="natures && view === 'each'" v-model="query.nature" :filter="natures" among="" />
      <RecordFilters :query="narrowing" of="transfers/records" />
    </FilterBar>
    <TableCard v-model:page="query.page" v-bind="asked">
      <ChoiceButtons
        v-model="view"
        :label="t('records.view')"
        :options="choices('transfers', ['counterparty', 'month', 'each'])"
      />
    </TableCard>
  </PageFrame>
</template>
