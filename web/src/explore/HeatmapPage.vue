<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import FilterBar from '@/components/FilterBar.vue'
import { formatted, sourceOf } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import TableExport from '@/components/TableExport.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import HeatGrid from './HeatGrid.vue'
import TableCard from './TableCard.vue'

const HOURS = Array.from({ length: 24 }, (_, hour) => hour)
const current = useCase()
const query = useQuery(OF_PAIRS)
const grid = useLoad(async () => {
  void current.version
  const { rows, note } = await ask(
    api.GET('/cases/{case_id}/calls/profile', { params: { path: current.path, query: { ...query, by: 'grid' } } }),
  )
  const heat = {
    rows: rows.map((row) => String(row.cells.weekday)),
    cells: rows.map((row) =>
      HOURS.map((hour) => ({ value: Number(row.cells[`h${hour}`]), source: sourceOf(row, `h${hour}`) })),
    ),
  }
  return { heat, note }
})
</script>

<template>
  <PageFrame :hint="t('heatmap.hint')">
    <FilterBar :query />
    <section class="card">
      <div class="card-head">
        <h2>{{ t('heatmap.title') }}</h2>
        <span class="grow muted small">{{ t('common.zone', { zone: current.info.timezone }) }}</span>
        <span v-if="grid.data?.note" class="muted small">{{ grid.data.note }}</span>
        <TableExport table="calls/profile" :query="{ ...query, by: 'grid' }" />
      </div>
      <LoadState
        v-slot="{ data }"
        :load="grid"
        :empty="!grid.data?.note && !grid.data?.heat.cells.flat().some(({ value }) => value)"
      >
        <HeatGrid
          v-bind="data.heat"
          :columns="HOURS.map(String)"
          :label="t('heatmap.title')"
          :describe="(day, hour) => `${data.heat.rows[day]} ${formatted(hour, 'hour')}`"
        />
      </LoadState>
    </section>
    <TableCard table="calls/profile" :query :title="t('heatmap.totals')" />
  </PageFrame>
</template>
