<script setup lang="ts">
import FilterBar from '@/components/FilterBar.vue'
import { formatted } from '@/components/format'
import FilterSelect from '@/components/FilterSelect.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import TableCard from './TableCard.vue'

const query = useQuery({
  ...OF_PAIRS,
  kind: null as string | null,
  direction: null as string | null,
  hours: [] as string[],
})
const hours = Array.from({ length: 24 }, (_, hour) => ({ value: String(hour), label: formatted(hour, 'hour') }))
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
      <FilterSelect v-model="query.hours" :label="t('records.hours')" :width="150" :options="hours" />
    </FilterBar>
    <TableCard v-model:page="query.page" table="calls/records" :query :title="t('records.title')" />
  </PageFrame>
</template>
