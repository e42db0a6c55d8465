<script setup lang="ts">
import { Archive, ArchiveRestore, History, Pencil, Pin, Trash2 } from 'lucide-vue-next'
import { NCheckbox, NInput } from 'naive-ui'
import { nextTick, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import { moment } from '@/components/format'
import IconButton from '@/components/IconButton.vue'
import LoadState from '@/components/LoadState.vue'
import PageTurner from '@/components/PageTurner.vue'
import { t } from '@/i18n'
import type { Conversation } from './conversation'

type Session = Schemas['Session']
const props = defineProps<{ conversation: Conversation }>()
const emit = defineEmits<{ open: [id: string]; deleted: [id: string] }>()
const { prefix, caseId } = props.conversation
const [action, page, archived] = [useAction(), ref(1), ref(false)]
const renaming = ref<{ id: string; title: string }>()
const input = ref<InstanceType<typeof NInput>[]>()
const sessions = useLoad(() =>
  ask(
    api.GET(`${prefix}/sessions`, {
      params: { query: { caseId, page: page.value, limit: 10, archived: archived.value } },
    }),
  ),
)

const change = (id: string, changes: Schemas['SessionChange']) =>
  action.run(async () => {
    if (id === props.conversation.session?.id) await props.conversation.change(changes)
    else
      await api.PATCH(`${prefix}/sessions/{session_id}`, {
        params: { path: { session_id: id } },
        body: { caseId, ...changes },
      })
    renaming.value = undefined
    sessions.reload()
  })

async function rename({ id, title }: Session) {
  renaming.value = { id, title: title ?? '' }
  await nextTick()
  input.value?.[0].select()
}

const remove = ({ id, title }: Session) =>
  action.confirm(t('common.delete'), t('run.deleteSession', { title }), async () => {
    await api.DELETE(`${prefix}/sessions/{session_id}`, { params: { path: { session_id: id }, query: { caseId } } })
    emit('deleted', id)
    sessions.reload()
  })
defineExpose({ reload: sessions.reload })
</script>

<template>
  <LoadState v-slot="{ data }" :load="sessions">
    <EmptyState v-if="!data.total" :icon="History" :title="t('run.noSessions')" />
    <div
      v-for="session in data.records"
      :key="session.id"
      class="row session"
      :class="{ open: session.id === conversation.session?.id }"
    >
      <NInput
        v-if="renaming?.id === session.id"
        ref="input"
        v-model:value="renaming.title"
        :maxlength="128"
        :input-props="{ 'aria-label': t('common.name') }"
        @keydown.enter="!$event.isComposing && change(session.id, { title: renaming.title })"
        @blur="renaming = undefined"
      />
      <button v-else class="link quiet grow" @click="emit('open', session.id)">
        <div>
          {{ session.title ?? t('run.untitled') }}
          <span v-if="session.status === 'STREAMING'" class="chip RUNNING">{{ t('run.running') }}</span>
        </div>
        <div class="muted small">
          {{ moment(session.lastMessageAt) }} · {{ session.createdBy }} ·
          {{ t('run.count', { n: session.messageCount }) }}
        </div>
      </button>
      <IconButton
        :icon="Pin"
        :label="t('run.pin')"
        :active="session.pinned"
        :aria-pressed="session.pinned"
        @click="change(session.id, { pinned: !session.pinned })"
      />
      <IconButton :icon="Pencil" :label="t('run.rename')" @click="rename(session)" />
      <IconButton
        :icon="archived ? ArchiveRestore : Archive"
        :label="t(archived ? 'run.restore' : 'run.archive')"
        @click="change(session.id, { archived: !archived })"
      />
      <IconButton :icon="Trash2" :label="t('common.delete')" @click="remove(session)" />
    </div>
    <PageTurner v-model="page" :of="data">
      <NCheckbox v-model:checked="archived" size="small">{{ t('run.archived') }}</NCheckbox>
    </PageTurner>
  </LoadState>
</template>

<style scoped>
.session {
  gap: 0;
  padding: 7px 8px 7px 12px;
  border-radius: 6px;
  overflow-wrap: anywhere;
}
.session:hover {
  background: var(--wash);
}
.session.open {
  background: var(--tint);
}
</style>
