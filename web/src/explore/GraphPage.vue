<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed, defineAsyncComponent } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import FilterBar from '@/components/FilterBar.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PartyPicker from '@/components/PartyPicker.vue'
import { PERIOD, useQuery } from '@/components/query'
import { t } from '@/i18n'
import { LETTERS } from '@/parties/types'
import { declared, linkName, optionsOf } from '@/shell/declared'
import { useCase } from '@/shell/state'
import { PALETTE } from '@/theme'
import TableCard from './TableCard.vue'

type Via = Schemas['NetworkEdge']['via']
const VIAS = declared.value!.links.map(({ value }) => value)
// The first colour is the subjects'. Most lines are of the first means, which gets the quietest.
const LINES = [PALETTE[4], ...PALETTE.filter((_, at) => at !== 0 && at !== 4)]
const COLOURS = Object.fromEntries(VIAS.map((via, at) => [via, LINES[at % LINES.length]]))
const SIZES = [20, 40, 100, 300].map((value) => ({ value, label: String(value) }))
// Fetched beside the links, and not after them.
const chartCode = import('@/components/NetworkChart.vue')
const NetworkChart = defineAsyncComponent(() => chartCode)
const current = useCase()
const query = useQuery({ ...PERIOD, parties: [] as string[], via: [] as Via[], limit: 100 })
const network = useLoad(() => {
  void current.version
  // Without the page, so that turning the list below leaves the drawing as it is.
  const { startDate, endDate, parties, via, limit } = query
  const params = { path: current.path, query: { startDate, endDate, parties, via, limit } }
  return ask(api.GET('/cases/{case_id}/graph', { params }))
})

const drawing = computed(() => {
  const { nodes = [], edges = [] } = network.data ?? {}
  const names = new Map(nodes.map((node) => [node.handle, node.name || node.number || node.handle]))
  return {
    nodes: nodes.map(({ handle, subject }) => ({ handle, label: names.get(handle)!, main: subject })),
    edges: edges.map(({ source, target, via, weight, rows }) => ({
      source,
      target,
      weight,
      colour: COLOURS[via],
      records: rows[0].source,
      label: `${names.get(source)} – ${names.get(target)} · ${linkName(via)}`,
    })),
  }
})
</script>

<template>
  <PageFrame :hint="t('graph.hint')">
    <FilterBar :query>
      <template #first>
        <FormField :label="t('graph.centre')" :width="260">
          <PartyPicker v-model="query.parties" :among="LETTERS" :placeholder="t('filter.everySubject')" />
        </FormField>
      </template>
      <FilterSelect v-model="query.via" :label="t('graph.via')" :width="170" :options="optionsOf(declared!.links)" />
      <FormField :label="t('graph.limit')" :width="90">
        <NSelect v-model:value="query.limit" :options="SIZES" />
      </FormField>
    </FilterBar>
    <LoadState v-slot="{ data }" class="card" :load="network" :empty="!network.data?.total">
      <div class="card-head muted small">
        <span class="row">
          <i class="dot" :style="{ background: PALETTE[0] }" />
          {{ t('graph.subject') }}
        </span>
        <span v-for="via in VIAS" :key="via" class="row">
          <i :style="{ background: COLOURS[via] }" />
          {{ linkName(via) }}
        </span>
        <span class="grow" />
        <span v-if="data.total > query.limit">{{ t('common.cut', { shown: query.limit, total: data.total }) }}</span>
      </div>
      <div style="height: 580px"><NetworkChart v-bind="drawing" :label="t('page.graph')" :height="580" /></div>
    </LoadState>
    <TableCard
      v-if="network.data?.total"
      v-model:page="query.page"
      table="graph/neighbours"
      :query
      :title="t('graph.links')"
    />
  </PageFrame>
</template>

<style scoped>
.card-head {
  gap: 4px 16px;
  min-height: 38px;
}
i {
  width: 16px;
  height: 3px;
}
.dot {
  width: 10px;
  height: 10px;
  border-radius: 50%;
}
</style>
