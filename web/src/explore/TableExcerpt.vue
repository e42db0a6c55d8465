<script setup lang="ts">
import { computed } from 'vue'
import type { LocationQueryRaw } from 'vue-router'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import FactTable from '@/components/FactTable.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

/** The first rows of an analysis, and the way to the rest. With no rows it shows `none`, or is left out. */
const props = defineProps<{
  title: string
  table: string
  query: LocationQueryRaw
  none?: string
  /** Columns that would only repeat what the page is about. */
  without?: string[]
  size?: number
}>()
const current = useCase()
// An equal query in a new object is no reason to ask again.
const asked = computed(() => JSON.stringify({ ...props.query, limit: props.size ?? 6 }))
const view = useLoad<Schemas['TableView']>(
  () => {
    void current.version
    const params = { path: current.path, query: JSON.parse(asked.value) }
    return ask(api.GET(`/cases/{case_id}/${props.table as 'meetings'}`, { params }))
  },
  () => asked.value,
)
</script>

<template>
  <section v-if="none || view.error || view.data?.total" class="card" :aria-label="title">
    <div class="card-head">
      <h2 class="grow">{{ title }}</h2>
      <RouterLink v-if="view.data?.total" :to="{ name: 'table', params: { table }, query }">
        {{
          view.data.total > view.data.rows.length ? t('overview.seeAll', { n: view.data.total }) : t('overview.asTable')
        }}
      </RouterLink>
    </div>
    <LoadState :load="view" :empty="!view.data?.total">
      <template #empty>
        <p class="pad muted">{{ none }}</p>
      </template>
      <template #default="{ data }">
        <slot />
        <FactTable
          :columns="data.columns.filter(({ name }) => !without?.includes(name))"
          :rows="data.rows"
          :parties="data.parties"
          :single="data.columns.some(({ name }) => name === 'row')"
        />
        <p v-if="data.note" class="muted small note">{{ data.note }}</p>
      </template>
    </LoadState>
  </section>
</template>

<style scoped>
.note {
  padding: 6px 14px;
}
</style>
