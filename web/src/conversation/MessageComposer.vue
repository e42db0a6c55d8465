<script setup lang="ts">
import { SendHorizontal, Square } from 'lucide-vue-next'
import { NAlert, NButton, NInput } from 'naive-ui'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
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
const draft = ref('')
const refused = computed(
  () => props.conversation.error instanceof ApiError && props.conversation.error.code === 'NO_MODEL',
)
const canSetModel = computed(() => me.value?.admin && router.hasRoute('models'))

async function send() {
  const question = draft.value.trim()
  if (!question || props.conversation.live) return
  draft.value = ''
  if (!(await props.conversation.send(question))) draft.value = [question, draft.value].filter(Boolean).join('\n')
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
        <NButton @click="action.run(() => conversation.change({ archived: false }))">{{ t('run.restore') }}</NButton>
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
