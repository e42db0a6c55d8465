<script setup lang="ts">
import { computed } from 'vue'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FilterBar from '@/components/FilterBar.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import TableCard from './TableCard.vue'

const query = useQuery({ ...OF_PAIRS, direction: null as string | null, view: 'counterparty' })
const asked = computed(() => {
  const { view, ...filters } = query
  return view === 'each'
    ? { table: 'transfers/records' as const, query: filters }
    : { table: 'transfers/totals' as const, query: { ...filters, by: view } }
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
    </FilterBar>
    <TableCard v-model:page="query.page" v-bind="asked">
      <ChoiceButtons
        v-model="query.view"
        :label="t('records.view')"
        :options="choices('transfers', ['counterparty', 'month', 'each'])"
      />
    </TableCard>
  </PageFrame>
</template>
