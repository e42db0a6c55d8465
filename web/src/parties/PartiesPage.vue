<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import DataTable from '@/components/DataTable.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { useQuery } from '@/components/query'
import TextFilter from '@/components/TextFilter.vue'
import { choices, t } from '@/i18n'
import { useCase } from '@/shell/state'
import PartyField from './PartyField.vue'
import { type Tag, TAGS } from './tags'

const KINDS = ['phone', 'person', 'account'] as const
const current = useCase()
const query = useQuery({
  search: null as string | null,
  kind: 'phone' as (typeof KINDS)[number] | 'all',
  tag: null as Tag | null,
})
const parties = useLoad(() => {
  void current.version
  return ask(
    api.GET('/cases/{case_id}/parties', {
      params: {
        path: current.path,
        query: { ...query, kind: query.kind === 'all' ? null : query.kind, search: query.search ?? '' },
      },
    }),
  )
})
</script>

<template>
  <PageFrame :hint="t('parties.hint')">
    <div class="card filters" role="search">
      <FormField :label="t('parties.search')" :width="260">
        <TextFilter v-model="query.search" :placeholder="t('filter.anyone')" />
      </FormField>
      <FormField :label="t('signals.kind')" :width="140">
        <NSelect v-model:value="query.kind" :options="choices('parties.kind', [...KINDS, 'all'])" />
      </FormField>
      <FilterSelect v-model="query.tag" :label="t('parties.tag')" :width="140" :options="choices('tag', TAGS)" />
    </div>
    <LoadState v-slot="{ data }" class="card" :load="parties" :empty="!parties.data?.total">
      <DataTable
        :rows="data.records"
        :row-key="(party) => party.handle"
        :columns="[
          { name: 'number', label: t('parties.number'), class: 'nowrap' },
          { name: 'kind', label: t('signals.kind'), class: 'muted nowrap' },
          { name: 'name', label: t('parties.name'), class: 'edit', width: '32%' },
          { name: 'tag', label: t('parties.tag'), class: 'edit', width: '170px' },
        ]"
      >
        <template #cell-number="{ row: party }">
          {{ party.number ?? '–' }}
          <span v-if="current.subjects.some(({ handle }) => handle === party.handle)" class="chip pursue">
            {{ t('parties.subject') }}
          </span>
        </template>
        <template #cell-kind="{ row: party }">{{ t(`parties.${party.handle[1]}`) }} {{ party.handle }}</template>
        <template #cell-name="{ row: party }"><PartyField :party field="name" size="small" /></template>
        <template #cell-tag="{ row: party }"><PartyField :party field="tag" size="small" /></template>
        <template #actions="{ row: party }">
          <button class="link" @click="current.showParty(party.handle)">{{ t('signals.details') }}</button>
        </template>
      </DataTable>
      <PageTurner v-model="query.page" :of="data" />
    </LoadState>
  </PageFrame>
</template>

<style scoped>
:deep(td.edit) {
  min-width: 140px;
  padding-block: 3px;
  padding-left: 0;
}
:deep(tr:not(:hover, :focus-within) .edit :is(.n-input__border, .n-base-selection__border)) {
  border-color: transparent;
}
</style>
