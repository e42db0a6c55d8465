<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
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
      <div class="scroll-x">
        <table class="grid">
          <thead>
            <tr>
              <th>{{ t('parties.number') }}</th>
              <th>{{ t('signals.kind') }}</th>
              <th style="width: 32%">{{ t('parties.name') }}</th>
              <th style="width: 170px">{{ t('parties.tag') }}</th>
              <th :aria-label="t('common.actions')" />
            </tr>
          </thead>
          <tbody>
            <tr v-for="party in data.records" :key="party.handle">
              <td class="nowrap">
                {{ party.number ?? '–' }}
                <span v-if="current.subjects.some(({ handle }) => handle === party.handle)" class="chip pursue">
                  {{ t('parties.subject') }}
                </span>
              </td>
              <td class="muted nowrap">{{ t(`parties.${party.handle[1]}`) }} {{ party.handle }}</td>
              <td class="edit"><PartyField :party field="name" size="small" /></td>
              <td class="edit"><PartyField :party field="tag" size="small" /></td>
              <td class="figure">
                <button class="link" @click="current.showParty(party.handle)">{{ t('signals.details') }}</button>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <PageTurner v-model="query.page" :of="data" />
    </LoadState>
  </PageFrame>
</template>

<style scoped>
.grid .edit {
  min-width: 140px;
  padding-block: 3px;
  padding-left: 0;
}
tr:not(:hover, :focus-within) .edit :deep(:is(.n-input__border, .n-base-selection__border)) {
  border-color: transparent;
}
</style>
