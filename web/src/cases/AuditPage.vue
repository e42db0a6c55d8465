<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import { moment } from '@/components/format'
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

function detail([name, value]: [string, unknown]) {
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  return name === 'member' ? userName(text) : `${name}: ${text}`
}
</script>

<template>
  <PageFrame :hint="t('audit.hint')">
    <LoadState v-slot="{ data }" class="card" :load="log">
      <div class="scroll-x">
        <table class="grid">
          <thead>
            <tr>
              <th>{{ t('audit.time') }}</th>
              <th>{{ t('cases.user') }}</th>
              <th>{{ t('audit.action') }}</th>
              <th>{{ t('signals.details') }}</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="entry in data.records" :key="entry.id">
              <td class="nowrap">{{ moment(entry.createAt, 'medium') }}</td>
              <td class="text">{{ userName(entry.userId) }}</td>
              <td class="nowrap">
                {{ described(entry.action) }}
                <code class="muted small">{{ entry.action }}</code>
              </td>
              <td class="text muted">
                {{ Object.entries(entry.detail).map(detail).join(' · ') }}
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <PageTurner v-model="query.page" :of="data">{{ t('common.zone', { zone: current.info.timezone }) }}</PageTurner>
    </LoadState>
  </PageFrame>
</template>
