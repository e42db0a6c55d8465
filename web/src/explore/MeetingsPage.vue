<script setup lang="ts">
import { computed } from 'vue'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FilterBar from '@/components/FilterBar.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import TableCard from './TableCard.vue'

const query = useQuery({ ...OF_PAIRS, view: 'pairs' })
const filters = computed(() => {
  const { view: _, ...filters } = query
  return filters
})
</script>

<template>
  <PageFrame :hint="t('meetings.hint')">
    <FilterBar :query />
    <TableCard
      v-model:page="query.page"
      :table="query.view === 'each' ? 'meetings/times' : 'meetings'"
      :query="filters"
    >
      <ChoiceButtons
        v-model="query.view"
        :label="t('records.view')"
        :options="choices('meetings', ['pairs', 'each'])"
      />
    </TableCard>
  </PageFrame>
</template>
