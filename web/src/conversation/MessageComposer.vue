<script lang="ts">
/** Unsent questions wait here while another session or page is open. They are never written to disk. */
const drafts = reactive(new Map<string, string>())
</script>

<script setup lang="ts">
import { SendHorizontal, Square } from 'lucide-vue-next'
import { NAlert, NButton, NInput } from 'naive-ui'
import { computed, reactive, watch } from 'vue'
import { useRouter } from 'vue-router'
import { auth } from '@/api/auth'
import { ApiError, explain } from '@/api/client'
import { useAction } from '@/api/requests'
import { t } from '@/i18n'
import { me } from '@/shell/state'
import type { Conversation } from './conversation'

const props = defineProps<{
  conversation: Conversation
  suggestions?: string[]
  placeholder?: string
  needsModel?: boolean
}>()
const [action, router] = [useAction(), useRouter()]
const key = computed(() => `${auth.turn} ${props.conversation.session?.id ?? props.conversation.caseId}`)
const draft = computed({ get: () => drafts.get(key.value) ?? '', set: (text) => drafts.set(key.value, text) })
/** Where a refused question goes back to. */
let asked = { key: '', starting: false }
// A chat gets its session with its first question, and what was typed meanwhile belongs there.
watch(key, (now, before) => {
  if (!asked.starting) return
  drafts.set(now, drafts.get(before) ?? '').delete(before)
  Object.assign(asked, { key: now, starting: false })
})
const refused = computed(
  () => props.conversation.error instanceof ApiError && props.conversation.error.code === 'NO_MODEL',
)
const canSetModel = computed(() => me.value?.admin && router.hasRoute('models'))

async function send() {
  const question = draft.value.trim()
  if (!question || props.conversation.live || asked.starting) return
  draft.value = ''
  const mine = (asked = { key: key.value, starting: !props.conversation.session })
  if (!(await props.conversation.send(question)))
    drafts.set(mine.key, [question, drafts.get(mine.key)].filter(Boolean).join('\n'))
  mine.starting = false
}

function pressed(event: KeyboardEvent) {
  // An input method uses Enter to choose its characters. Safari reports that only by the key code.
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === 229) return
  event.preventDefault()
  void send()
}
</script>

<template>
  <div class="composer">
    <div class="stack tight">
      <NAlert
        v-if="conversation.error"
        :type="refused ? 'warning' : 'error'"
        :bordered="false"
        closable
        @close="conversation.error = null"
      >
        {{ explain(conversation.error) }}
        <RouterLink v-if="refused && canSetModel" :to="{ name: 'models' }">{{ t('run.setModel') }}</RouterLink>
      </NAlert>
      <p v-else-if="needsModel" class="muted small">
        {{ t('run.needsModel') }}
        <RouterLink v-if="canSetModel" :to="{ name: 'models' }">{{ t('run.setModel') }}</RouterLink>
      </p>
      <div v-if="conversation.session?.status === 'ARCHIVED'" class="row">
        <span class="grow muted">{{ t('error.ARCHIVED') }}</span>
        <NButton @click="action.run(() => conversation.change(conversation.session!.id, { archived: false }))">
          {{ t('run.restore') }}
        </NButton>
      </div>
      <template v-else>
        <div v-if="suggestions?.length && !needsModel" class="row wrap chips">
          <NButton
            v-for="text in suggestions"
            :key="text"
            size="tiny"
            round
            :disabled="Boolean(conversation.live)"
            @click="conversation.send(text)"
          >
            {{ text }}
          </NButton>
        </div>
        <div class="row entry">
          <NInput
            v-model:value="draft"
            type="textarea"
            :autosize="{ minRows: 1, maxRows: 6 }"
            :placeholder="placeholder ?? t('run.ask')"
            :input-props="{ 'aria-label': t('run.question') }"
            @keydown="pressed"
          />
          <NButton v-if="conversation.live" :loading="conversation.stopping" @click="conversation.stop">
            <template #icon><Square :size="12" fill="currentColor" /></template>
            {{ t('run.stop') }}
          </NButton>
          <NButton v-else type="primary" :disabled="!draft.trim()" @click="send">
            <template #icon><SendHorizontal :size="15" /></template>
            {{ t('run.send') }}
          </NButton>
        </div>
      </template>
    </div>
  </div>
</template>

<style scoped>
.composer {
  padding: 10px 16px 12px;
  border-top: 1px solid var(--line);
  background: #fff;
}
.composer > div {
  max-width: 888px;
  margin: 0 auto;
  gap: 8px;
}
.chips {
  gap: 6px;
}
.entry {
  align-items: flex-end;
}
</style>
