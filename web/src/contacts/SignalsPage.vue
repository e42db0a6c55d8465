<script setup lang="ts">
import { ChevronDown, ChevronRight } from 'lucide-vue-next'
import { NSelect } from 'naive-ui'
import { ref, watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FilterBar from '@/components/FilterBar.vue'
import { known } from '@/components/format'
import FilterSelect from '@/components/FilterSelect.vue'
import FormField from '@/components/FormField.vue'
import IconButton from '@/components/IconButton.vue'
import LoadState from '@/components/LoadState.vue'
import MarkedText from '@/components/MarkedText.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import PartyLink from '@/components/PartyLink.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import TableExport from '@/components/TableExport.vue'
import { choices, t } from '@/i18n'
import ClueFacts from '@/insight/ClueFacts.vue'
import EvidenceLines from '@/insight/EvidenceLines.vue'
import { useCase } from '@/shell/state'

type Signal = Schemas['SignalView']
const KINDS: Signal['kind'][] = [
  'night',
  'sparse',
  'one_way',
  'star',
  'unknown_party',
  'sudden_stop',
  'sensitive_date',
  'number_swap',
  'money_link',
  'co_location',
]
const SORTS = ['strongest', 'weakest', 'kind', 'subject'] as const
const current = useCase()
const query = useQuery({
  ...OF_PAIRS,
  kind: [] as Signal['kind'][],
  level: [] as Signal['level'][],
  sort: 'strongest' as (typeof SORTS)[number],
})
const signals = useLoad(() => {
  void current.version
  return ask(api.GET('/cases/{case_id}/signals', { params: { path: current.path, query: { ...query } } }))
})
const open = ref(new Set<number>())
watch(
  () => signals.data,
  () => open.value.clear(),
)
</script>

<template>
  <PageFrame :hint="t('signals.hint')">
    <template #actions><TableExport table="signals" :query :disabled="!signals.data?.total" /></template>
    <FilterBar :query>
      <FilterSelect v-model="query.kind" :label="t('signals.kind')" :width="150" :options="choices('kind', KINDS)" />
      <FilterSelect
        v-model="query.level"
        :label="t('signals.level')"
        :width="120"
        :options="choices('level', ['high', 'medium', 'low'])"
      />
    </FilterBar>
    <LoadState class="card" :load="signals" :empty="!signals.data?.total">
      <template #empty><EmptyState :title="t('signals.none')" :hint="t('signals.noneHint')" /></template>
      <template #default="{ data }">
        <div class="card-head">
          <span class="grow muted">{{ t('report.notFindings') }}</span>
          <FormField :label="t('signals.sort')" class="sort">
            <NSelect v-model:value="query.sort" :options="choices('signals.by', SORTS)" />
          </FormField>
        </div>
        <div class="scroll-x">
          <table class="grid">
            <thead>
              <tr>
                <th :aria-label="t('signals.details')" style="width: 40px" />
                <th>{{ t('signals.level') }}</th>
                <th>{{ t('signals.kind') }}</th>
                <th>{{ t('pairs.subject') }}</th>
                <th>{{ t('pairs.contact') }}</th>
                <th>{{ t('signals.observed') }}</th>
              </tr>
            </thead>
            <tbody v-for="(signal, at) in data.records" :key="at">
              <tr>
                <td>
                  <IconButton
                    :icon="open.has(at) ? ChevronDown : ChevronRight"
                    :label="t('signals.details')"
                    :aria-expanded="open.has(at)"
                    @click="open.delete(at) || open.add(at)"
                  />
                </td>
                <td class="nowrap">
                  <span class="chip" :class="signal.level">● {{ t(`level.${signal.level}`) }}</span>
                </td>
                <td class="nowrap">{{ t(`kind.${signal.kind}`) }}</td>
                <td class="nowrap">
                  <div v-for="(handle, n) in signal.ownParties" :key="handle">
                    <PartyLink :handle>{{ signal.personNames[n] ?? signal.personPhones[n] }}</PartyLink>
                  </div>
                </td>
                <td class="nowrap">
                  <PartyLink :handle="signal.otherParties[0]">
                    {{ signal.otherName ?? known(signal.otherPhone) }}
                  </PartyLink>
                </td>
                <td style="min-width: 280px">
                  <MarkedText :text="signal.title" />
                  <div v-if="signal.tie" class="muted small"><MarkedText :text="signal.tie" /></div>
                </td>
              </tr>
              <tr v-if="open.has(at)" class="detail">
                <td />
                <td colspan="5">
                  <div>
                    <EvidenceLines :lines="signal.evidence" :sources="signal.sources" />
                    <ClueFacts :reason="signal.reason" :innocent="signal.innocent" :checks="signal.checks" />
                  </div>
                </td>
              </tr>
            </tbody>
          </table>
        </div>
        <PageTurner v-model="query.page" :of="data" />
      </template>
    </LoadState>
  </PageFrame>
</template>

<style scoped>
.sort.field {
  flex-direction: row;
  align-items: center;
  gap: 8px;
  width: 200px;
  white-space: nowrap;
}
.grid tbody .detail {
  background: none;
}
.detail div:has(> .evidence) {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(320px, 1fr));
  align-items: start;
  gap: 16px;
  padding: 6px 0;
}
</style>
