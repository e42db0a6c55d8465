<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FilterBar from '@/components/FilterBar.vue'
import { handlesIn } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_SUBJECTS, useQuery } from '@/components/query'
import TableExport from '@/components/TableExport.vue'
import { computed } from 'vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import HeatGrid from './HeatGrid.vue'
import TableCard from './TableCard.vue'

const current = useCase()
const query = useQuery(OF_SUBJECTS)
// Without the page, so that turning the list below does not compute the matrix again.
const filters = computed(() => ({ subjects: query.subjects, startDate: query.startDate, endDate: query.endDate }))
const matrix = useLoad(async () => {
  void current.version
  const { rows, parties, note } = await ask(
    api.GET('/cases/{case_id}/calls/matrix', {
      params: { path: current.path, query: { ...filters.value, limit: 1500 } },
    }),
  )
  const sides = [...new Set(rows.flatMap(({ cells }) => [cells.personPhone, cells.otherPhone]))]
  const between = new Map(
    rows.map(({ cells, source }) => [
      `${cells.personPhone}|${cells.otherPhone}`,
      { value: Number(cells.shared), source },
    ]),
  )
  return {
    note,
    names: sides.map((side) => parties[handlesIn(side)[0]]).map((party) => party.name || party.number || party.handle),
    cells: sides.map((a) => sides.map((b) => between.get(`${a}|${b}`) ?? between.get(`${b}|${a}`))),
  }
})
</script>

<template>
  <PageFrame :hint="t('matrix.hint')">
    <FilterBar :query />
    <section class="card">
      <div class="card-head">
        <h2>{{ t('matrix.title') }}</h2>
        <span class="grow muted small">{{ matrix.data?.note }}</span>
        <TableExport table="calls/matrix" :query :disabled="!matrix.data?.names.length" />
      </div>
      <LoadState :load="matrix" :empty="!matrix.data?.names.length">
        <template #empty><EmptyState :title="t('matrix.none')" :hint="t('common.widen')" /></template>
        <template #default="{ data: { names, cells } }">
          <HeatGrid
            :rows="names"
            :columns="names"
            :cells
            :label="t('matrix.title')"
            :describe="(a, b) => `${names[a]} · ${names[b]}`"
          />
        </template>
      </LoadState>
    </section>
    <TableCard
      v-if="matrix.data?.names.length"
      v-model:page="query.page"
      table="calls/common"
      :query
      :title="t('matrix.contacts')"
    />
  </PageFrame>
</template>
