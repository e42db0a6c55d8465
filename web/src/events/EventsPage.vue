<script setup lang="ts">
import { CalendarClock } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import DataTable from '@/components/DataTable.vue'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import EventDialog from './EventDialog.vue'

type Event = Schemas['Event']
const [current, action] = [useCase(), useAction()]
const events = useLoad(() => {
  void current.version
  return ask(api.GET('/cases/{case_id}/events', { params: { path: current.path } }))
})
const open = ref<{ event?: Event }>()

const shifted = (day: string, days: number) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10)
const span = ({ day, daysBefore, daysAfter }: Event) => `${shifted(day, -daysBefore)} ~ ${shifted(day, daysAfter)}`
const origin = ({ files, byHand }: Event) =>
  [...new Set(files), ...(byHand ? [t(files.length ? 'events.edited' : 'events.byHand')] : [])].join(' · ')

const remove = ({ id, day, label }: Event) =>
  action.confirm(t('common.remove'), t('events.removing', { day, label }), async () => {
    await api.DELETE('/cases/{case_id}/events/{event_id}', { params: { path: { ...current.path, event_id: id } } })
    current.changed()
  })
</script>

<template>
  <PageFrame :hint="t('events.hint')">
    <template #actions>
      <NButton @click="$router.push({ name: 'imports' })">{{ t('events.import') }}</NButton>
      <NButton type="primary" @click="open = {}">{{ t('events.add') }}</NButton>
    </template>
    <section class="card">
      <LoadState v-slot="{ data }" :load="events">
        <EmptyState v-if="!data.length" :title="t('events.none')" :hint="t('events.noneHint')" :icon="CalendarClock" />
        <DataTable
          v-else
          whole
          :rows="data"
          :row-key="({ id }) => id"
          :columns="[
            { name: 'day', label: t('events.day'), class: 'nowrap' },
            { name: 'label', label: t('events.label'), class: 'text' },
            { name: 'daysBefore', label: t('events.before'), class: 'figure' },
            { name: 'daysAfter', label: t('events.after'), class: 'figure' },
            { name: 'window', label: t('events.window'), class: 'nowrap', text: span },
            { name: 'files', label: t('events.source'), class: 'text', text: origin },
          ]"
        >
          <template #actions="{ row }">
            <div class="row end">
              <button class="link" @click="open = { event: row }">{{ t('events.edit') }}</button>
              <button class="link" @click="remove(row)">{{ t('common.remove') }}</button>
            </div>
          </template>
        </DataTable>
      </LoadState>
    </section>
    <EventDialog v-if="open" :event="open.event" @close="open = undefined" />
  </PageFrame>
</template>
