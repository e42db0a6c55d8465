<script setup lang="ts">
import { ListChecks } from 'lucide-vue-next'
import { NProgress } from 'naive-ui'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import { count } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { toolName } from '../lists'

/** With no case, the counts of all cases. */
const props = defineProps<{ caseId: string | null }>()
const rates = useLoad(
  () =>
    props.caseId
      ? ask(api.GET('/api/ai/v1/tool-rates', { params: { query: { caseId: props.caseId } } }))
      : ask(api.GET('/api/ai/v1/tool-rates/all')),
  () => props.caseId,
)
</script>

<template>
  <LoadState class="card" :load="rates" :empty="!rates.data?.length">
    <template #empty><EmptyState :icon="ListChecks" :title="t('calls.none')" /></template>
    <template #default="{ data }">
      <table class="grid">
        <thead>
          <tr>
            <th>{{ t('catalog.tool') }}</th>
            <th v-for="name in ['calls', 'succeeded', 'refused', 'mean']" :key="name" class="figure">
              {{ t(`calls.${name}`) }}
            </th>
            <th width="200">{{ t('calls.rate') }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="rate in data" :key="rate.code">
            <td class="text" :title="rate.code">{{ toolName(rate.code) }}</td>
            <td v-for="name in ['calls', 'succeeded', 'refused'] as const" :key="name" class="figure">
              {{ count(rate[name]) }}
            </td>
            <td class="figure">
              {{ rate.meanMillis === null ? '–' : t('calls.millis', { n: count(Math.round(rate.meanMillis)) }) }}
            </td>
            <td>
              <template v-if="rate.successRate === null">–</template>
              <NProgress v-else :percentage="Math.round(rate.successRate * 1000) / 10" :height="6" />
            </td>
          </tr>
        </tbody>
      </table>
      <p class="pad muted small">{{ t('calls.rateHint') }}</p>
    </template>
  </LoadState>
</template>
