<script setup lang="ts">
import { Bookmark } from 'lucide-vue-next'
import { NButton, NCheckbox } from 'naive-ui'
import { ref, shallowRef, watch } from 'vue'
import { api, ApiError, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import EmptyState from '@/components/EmptyState.vue'
import { moment } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import LeadMover from '@/leads/LeadMover.vue'
import { useCase } from '@/shell/state'
import { userName } from '@/shell/users'
import ClueCard from './ClueCard.vue'
import LeadDialog from './LeadDialog.vue'
import ReportExport from './ReportExport.vue'

type Lead = Schemas['Lead']
const current = useCase()
const query = useQuery({ status: 'all' as Lead['status'] | 'all' })
const deciding = shallowRef<Lead>()
/** Each ticked lead, with the page of the list that it is on. */
const ticked = ref(new Map<string, number>())
const leads = useLoad(() => {
  void current.version
  const status = query.status === 'all' ? null : query.status
  return ask(api.GET('/insight/leads', { params: { query: { caseId: current.id, status, page: query.page } } }))
})

// An export holds no lead that the list has stopped showing.
watch(
  () => query.status,
  () => ticked.value.clear(),
)
watch(
  () => leads.data,
  (shown) => {
    for (const [id, page] of ticked.value)
      if (page === shown?.current && !shown.records.some((lead) => lead.id === id)) ticked.value.delete(id)
  },
)

async function decide(decision: Schemas['LeadChange']) {
  const path = { lead_id: deciding.value!.id }
  try {
    await api.POST('/insight/leads/{lead_id}/history', { params: { path }, body: { caseId: current.id, ...decision } })
  } catch (error) {
    // The dialog then shows what a colleague decided meanwhile.
    if (error instanceof ApiError && error.status === 409)
      deciding.value = await ask(
        api.GET('/insight/leads/{lead_id}', { params: { path, query: { caseId: current.id } } }),
      )
    throw error
  } finally {
    current.changed()
  }
}
</script>

<template>
  <PageFrame :hint="t('lead.hint')">
    <div class="row wrap">
      <ChoiceButtons
        v-model="query.status"
        :label="t('lead.status')"
        :options="choices('lead', ['all', 'pursue', 'explained', 'dismissed'])"
      />
      <span class="grow" />
      <template v-if="leads.data?.total">
        <span class="muted small">{{ ticked.size ? t('lead.ticked', { n: ticked.size }) : t('lead.thisPage') }}</span>
        <ReportExport
          :disabled="leads.loading"
          :lead-ids="ticked.size ? [...ticked.keys()] : leads.data.records.map(({ id }) => id)"
        />
      </template>
      <ReportExport whole />
    </div>
    <LoadState :load="leads" :empty="!leads.data?.total">
      <template #empty>
        <EmptyState class="card" :icon="Bookmark" :title="t('lead.none')" :hint="t('lead.noneHint')">
          <RouterLink :to="{ name: 'overview' }">{{ t('overview.title') }}</RouterLink>
        </EmptyState>
      </template>
      <template #default="{ data }">
        <div class="stack">
          <div v-for="(lead, index) in data.records" :key="lead.id" class="card lead">
            <ClueCard :clue="lead.clue" :status="lead.status" :stale="lead.clue.staleReasons">
              <template #action>
                <LeadMover
                  :id="lead.id"
                  :position="(data.current - 1) * data.size + index + 1"
                  :total="data.total"
                  :status="query.status === 'all' ? null : query.status"
                />
                <NCheckbox
                  :checked="ticked.has(lead.id)"
                  @update:checked="ticked.delete(lead.id) || ticked.set(lead.id, data.current)"
                >
                  {{ t('lead.tick') }}
                </NCheckbox>
              </template>
            </ClueCard>
            <div class="pad stack history">
              <div class="row">
                <h3 class="grow">{{ t('lead.history') }}</h3>
                <NButton size="small" @click="deciding = lead">{{ t('lead.update') }}</NButton>
              </div>
              <div v-for="(entry, at) in lead.history.toReversed()" :key="at">
                <div class="row wrap muted small">
                  <span class="chip" :class="entry.status">{{ t(`lead.${entry.status}`) }}</span>
                  {{ userName(entry.author) }} · {{ moment(entry.createAt) }}
                </div>
                <p v-if="entry.title !== lead.clue.title" class="muted small">{{ entry.title }}</p>
                <p class="note">{{ entry.note }}</p>
              </div>
            </div>
          </div>
        </div>
        <PageTurner v-model="query.page" :of="data" />
      </template>
    </LoadState>
    <LeadDialog
      v-if="deciding"
      :title="deciding.clue.title"
      :status="deciding.status"
      :save="decide"
      @close="deciding = undefined"
    />
  </PageFrame>
</template>

<style scoped>
.lead {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 300px;
  overflow: hidden;
}
.lead > .clue {
  border: 0;
}
.history {
  background: #fafbfc;
  box-shadow: 0 0 0 1px var(--line);
}
.note {
  margin-top: 4px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
@container (max-width: 800px) {
  .lead {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
