<script setup lang="ts">
import FilterBar from '@/components/FilterBar.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import RecordFilters, { DURATIONS, NARROWING, PLACES } from './RecordFilters.vue'
import TableCard from './TableCard.vue'

const query = useQuery({
  ...OF_PAIRS,
  kind: null as string | null,
  direction: null as string | null,
  ...DURATIONS,
  ...PLACES,
  ...NARROWING,
})
const order = useQuery({ sort: null as string | null })
</script>

<template>
  <PageFrame :hint="t('records.hint')">
    <FilterBar :query>
      <FilterSelect
        v-model="query.kind"
        :label="t('signals.kind')"
        :width="90"
        :options="choices('records', ['call', 'text'])"
      />
      <FilterSelect
        v-model="query.direction"
        :label="t('records.direction')"
        :width="110"
        :options="choices('records', ['out', 'in'])"
      />
      <RecordFilters :query of="calls/records" />
    </FilterBar>
    <TableCard
      v-model:page="query.page"
      v-model:sort="order.sort"
      table="calls/records"
      :query
      :title="t('records.title')"
    />
  </PageFrame>
</template>
