<script setup lang="ts">
import { NPopover } from 'naive-ui'
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import { t } from '@/i18n'
import type { Conversation } from './conversation'
import SessionList from './SessionList.vue'

/** The case's sessions, under the button in the slot. `gone` says that the open one was deleted. */
const props = defineProps<{ conversation: Conversation }>()
const emit = defineEmits<{ open: [id: string]; gone: [] }>()
const { prefix, caseId } = props.conversation
const [action, shown, root] = [useAction(), ref(false), ref<HTMLElement>()]

function hide() {
  root.value!.querySelector('button')!.focus()
  shown.value = false
}

function escape(event: KeyboardEvent) {
  if (!shown.value) return
  event.stopPropagation()
  hide()
}

function open(id: string) {
  hide()
  emit('open', id)
}

// Here and not in the list, which has closed by the time that the question is answered.
function remove({ id, title }: Schemas['Session']) {
  hide()
  action.confirm(t('common.delete'), t('run.deleteSession', { title: title ?? t('run.untitled') }), async () => {
    await api.DELETE(`${prefix}/sessions/{session_id}`, { params: { path: { session_id: id }, query: { caseId } } })
    if (id === props.conversation.session?.id) emit('gone')
  })
}
</script>

<template>
  <div ref="root" class="row" style="gap: 0" @keydown.esc="escape">
    <NPopover
      v-model:show="shown"
      trigger="click"
      placement="bottom-end"
      :to="false"
      :show-arrow="false"
      :width="420"
      scrollable
      style="max-height: calc(100vh - 120px)"
      content-style="padding: 6px"
    >
      <template #trigger><slot :shown /></template>
      <SessionList :conversation @open="open" @remove="remove" />
    </NPopover>
  </div>
</template>
