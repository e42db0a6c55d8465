<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import EmptyState from '@/components/EmptyState.vue'
import FilterBar from '@/components/FilterBar.vue'
import PageFrame from '@/components/PageFrame.vue'
import { PERIOD, useQuery } from '@/components/query'
import { t } from '@/i18n'
import { say } from '@/shell/declared'
import QuestionFilter from './QuestionFilter.vue'
import TableCard from './TableCard.vue'

/** Any analysis, with the filters of its question. Their values are text, as in the address. */
const { analysis } = defineProps<{ analysis: Schemas['AnalysisView'] }>()
const defaults: Record<string, string | string[] | null> = {
  ...(analysis.hasPeriod ? PERIOD : {}),
  ...Object.fromEntries(analysis.filters.map((one) => [one.name, one.many ? [] : (one.default?.toString() ?? null)])),
}
const query = useQuery(defaults)
const order = useQuery({ sort: null as string | null })
const missing = computed(() => analysis.filters.filter(({ name, required }) => required && !query[name]?.length))
</script>

<template>
  <PageFrame :title="say(analysis.label)" :hint="say(analysis.about)">
    <template #actions>
      <RouterLink :to="{ name: 'tables' }">{{ t('tables.title') }}</RouterLink>
    </template>
    <FilterBar v-if="Object.keys(defaults).length" :query only-period>
      <template #first>
        <QuestionFilter
          v-for="filter in analysis.filters"
          :key="filter.name"
          v-model="query[filter.name]"
          :filter
          :among="analysis.partyLetters"
        />
      </template>
    </FilterBar>
    <slot v-if="!missing.length" :query />
    <EmptyState
      v-if="missing.length"
      class="card"
      :title="t('tables.needs', { filters: missing.map(({ label }) => say(label)).join(t('tables.and')) })"
    />
    <TableCard
      v-else
      v-model:page="query.page"
      v-model:sort="order.sort"
      :table="analysis.name"
      :query
      :title="say(analysis.label)"
    />
  </PageFrame>
</template>
