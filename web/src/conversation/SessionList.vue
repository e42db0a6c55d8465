<script setup lang="ts">
import { Archive, ArchiveRestore, History, Pencil, Pin, Trash2 } from 'lucide-vue-next'
import { NCheckbox, NInput } from 'naive-ui'
import { nextTick, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import { useAction, useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import { moment } from '@/components/format'
import IconButton from '@/components/IconButton.vue'
import LoadState from '@/components/LoadState.vue'
import PageTurner from '@/components/PageTurner.vue'
import { t } from '@/i18n'
import { userName } from '@/shell/users'
import type { Conversation } from './conversation'

type Session = Schemas['Session']
const props = defineProps<{ conversation: Conversation }>()
const emit = defineEmits<{ open: [id: string]; remove: [Session] }>()
const { prefix, caseId } = props.conversation
const [action, page, archived] = [useAction(), ref(1), ref(false)]
const renaming = ref<{ id: string; title: string }>()
const input = ref<InstanceType<typeof NInput>[]>()
const sessions = useLoad(() => {
  const query = { caseId, page: page.value, limit: 10, archived: archived.value }
  return ask(api.GET(`${prefix}/sessions`, { params: { query } }))
})
const isArchived = ({ status }: Session) => status === 'ARCHIVED'

const change = (id: string, changes: Schemas['SessionChange']) =>
  action.run(() => props.conversation.change(id, changes).then(sessions.reload))

async function rename({ id, title }: Session) {
  renaming.value = { id, title: title ?? '' }
  await nextTick()
  input.value?.[0].select()
}

/** Leaving the field keeps the name, as it does for a party. A refused one stays in the field. */
async function keepName({ id, title }: Session) {
  const typed = renaming.value?.id === id && renaming.value.title.trim()
  const done = !typed || typed === title || (await change(id, edits({ title }, { title: typed })))
  if (done && renaming.value?.id === id) renaming.value = undefined
}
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
        @keydown.enter="!$event.isComposing && keepName(session)"
        @keydown.esc="$event.isComposing ? $event.stopPropagation() : (renaming = undefined)"
        @blur="keepName(session)"
      />
      <button v-else class="link quiet grow" @click="emit('open', session.id)">
        <div>
          {{ session.title ?? t('run.untitled') }}
          <span v-if="session.status === 'STREAMING'" class="chip RUNNING">{{ t('run.running') }}</span>
        </div>
        <div class="muted small">
          {{ moment(session.lastMessageAt) }} · {{ userName(session.createdBy) }} ·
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
        :icon="isArchived(session) ? ArchiveRestore : Archive"
        :label="t(isArchived(session) ? 'run.restore' : 'run.archive')"
        @click="change(session.id, { archived: !isArchived(session) })"
      />
      <IconButton :icon="Trash2" :label="t('common.delete')" @click="emit('remove', session)" />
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
