<script setup lang="ts">
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import DataTable from '@/components/DataTable.vue'
import { moment, nameAndNumber } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { useQuery } from '@/components/query'
import { t, tOr } from '@/i18n'
import { useCase } from '@/shell/state'
import { userName } from '@/shell/users'

const [current, query] = [useCase(), useQuery({})]
const log = useLoad(() =>
  ask(api.GET('/cases/{case_id}/audit', { params: { path: current.path, query: { page: query.page, limit: 50 } } })),
)
const described = (action: string) =>
  tOr(`audit.${action.replaceAll('.', '_')}`, action.endsWith('.read') ? t('audit.read') : action)

function detail(name: string, value: unknown, parties: Schemas['Party'][]) {
  if (name === 'handle' || name === 'handles') return parties.map(nameAndNumber).join(t('parties.comma'))
  if (name === 'fields')
    return (value as string[]).map((field) => tOr(`parties.${field}`, field)).join(t('parties.comma'))
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  return name === 'member' ? userName(text) : `${name}: ${text}`
}
</script>

<template>
  <PageFrame :hint="t('audit.hint')">
    <LoadState v-slot="{ data }" class="card" :load="log">
      <DataTable
        :rows="data.records"
        :row-key="(entry) => entry.id"
        :columns="[
          {
            name: 'createAt',
            label: t('audit.time'),
            class: 'nowrap',
            text: (entry) => moment(entry.createAt, 'medium'),
          },
          { name: 'userId', label: t('cases.user'), class: 'text', text: (entry) => userName(entry.userId) },
          { name: 'action', label: t('audit.action'), class: 'nowrap' },
          { name: 'detail', label: t('signals.details'), class: 'text muted' },
        ]"
      >
        <template #cell-action="{ row: entry }">
          {{ described(entry.action) }}
          <code class="muted small">{{ entry.action }}</code>
        </template>
        <template #cell-detail="{ row: entry }">
          {{
            Object.entries(entry.detail)
              .map(([name, value]) => detail(name, value, entry.parties))
              .join(' · ')
          }}
        </template>
      </DataTable>
      <PageTurner v-model="query.page" :of="data">{{ t('common.zone', { zone: current.info.timezone }) }}</PageTurner>
    </LoadState>
  </PageFrame>
</template>
