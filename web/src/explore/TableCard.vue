<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FactTable from '@/components/FactTable.vue'
import LoadState from '@/components/LoadState.vue'
import MarkedText from '@/components/MarkedText.vue'
import PageTurner from '@/components/PageTurner.vue'
import TableExport from '@/components/TableExport.vue'
import { t } from '@/i18n'
import KeepRows from '@/leads/KeepRows.vue'
import { useCase } from '@/shell/state'

const props = defineProps<{ table: string; query: Record<string, unknown>; title?: string }>()
const page = defineModel<number>('page', { default: 1 })
const sort = defineModel<string | null>('sort', { default: null })
// Another table has other columns.
watch(
  () => props.table,
  () => (sort.value = null),
  { flush: 'sync' },
)
const asked = computed(() => ({ ...props.query, sort: sort.value }))
const size = 20
const current = useCase()
const selected = shallowRef<Schemas['Row'][]>([])
// Rows that other filters hide must not go into a lead unseen.
watch(
  () => JSON.stringify([props.table, { ...props.query, page: 0, sort: 0 }, current.version]),
  () => (selected.value = []),
)
const view = useLoad<Schemas['TableView']>(
  () => {
    void current.version
    const params = { path: current.path, query: { ...asked.value, page: page.value, limit: size } }
    // These routes differ only in the filters that they take.
    return ask(api.GET(`/cases/{case_id}/${props.table as 'meetings'}`, { params }))
  },
  () => props.table,
)
</script>

<template>
  <section class="card">
    <div class="card-head">
      <slot>
        <h2>{{ title }}</h2>
      </slot>
      <span class="grow" />
      <KeepRows v-model="selected" />
      <TableExport :table="table as Schemas['TableExport']['table']" :query="asked" :disabled="!view.data?.total" />
    </div>
    <LoadState :load="view" :empty="!view.data?.total">
      <template #empty>
        <EmptyState :title="t('common.nothing')" :hint="view.data?.note ?? t('common.widen')" />
      </template>
      <template #default="{ data }">
        <FactTable
          :columns="data.columns"
          :rows="data.rows"
          :parties="data.parties"
          :single="data.columns.some(({ name }) => name === 'row')"
          :selected="data.rows.some((row) => row.source) ? selected : undefined"
          sortable
          @update:selected="selected = $event ?? []"
          :sort
          @update:sort="((sort = $event ?? null), (page = 1))"
        />
        <PageTurner v-model="page" :of="{ total: data.total, size }">
          <MarkedText :text="data.note || t('common.zone', { zone: current.info.timezone })" />
        </PageTurner>
      </template>
    </LoadState>
  </section>
</template>
