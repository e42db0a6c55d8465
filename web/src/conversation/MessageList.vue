<script setup lang="ts">
import { Star } from 'lucide-vue-next'
import { NAlert, NButton, NSpin } from 'naive-ui'
import { computed, nextTick, onBeforeUnmount, onMounted, ref, watch } from 'vue'
import { useAction } from '@/api/requests'
import { moment } from '@/components/format'
import IconButton from '@/components/IconButton.vue'
import MarkdownText from '@/components/MarkdownText.vue'
import { t } from '@/i18n'
import KeepAsLead from '@/leads/KeepAsLead.vue'
import { toolName } from '@/shell/declared'
import type { Conversation, Live, Message } from './conversation'
import DecidedCalls from './DecidedCalls.vue'
import MessageCitations from './MessageCitations.vue'
import MessageTrace from './MessageTrace.vue'

/** Mount it once the session is open, with the session's id as its key. */
const props = defineProps<{ conversation: Conversation }>()
defineSlots<{
  answer?(props: { message: Message }): unknown
  live?(props: { live: Live }): unknown
  default?(): unknown
}>()
const NEAR = 80
const action = useAction()
const [scroller, content] = [ref<HTMLElement>(), ref<HTMLElement>()]

// A run that resumes after an approval repeats its paused answer.
const repeated = ({ status }: Message) =>
  status === 'AWAITING_APPROVAL' && props.conversation.live && !props.conversation.live.question
// The first round's question is the server's instruction, which the analyst did not write.
const messages = computed(() =>
  props.conversation.messages.filter((message) =>
    message.role === 'assistant' ? !repeated(message) : message.messageType !== 'first_round',
  ),
)
const last = computed(() => props.conversation.messages.at(-1))
const asked = () => messages.value.some(({ role }) => role === 'user')

const activity = computed(() => {
  const { live, stopping, following } = props.conversation
  const step = live?.steps.find(({ ok }) => ok === undefined)
  if (stopping) return t('run.stopping')
  if (following) return t(`run.${following}`)
  return step ? toolName(step.name) : t(live?.text ? 'run.writing' : 'run.working')
})

// A report is read from its top, and a conversation from its end.
let atEnd = asked()
let lastTop = 0
const toEnd = () => atEnd && scroller.value!.scrollTo({ top: scroller.value!.scrollHeight })
const sizes = new ResizeObserver(toEnd)

function scrolled() {
  const { scrollTop, scrollHeight, clientHeight } = scroller.value!
  if (scrollHeight - scrollTop - clientHeight < 8) atEnd = asked() || Boolean(props.conversation.live?.question)
  else if (scrollTop < lastTop) atEnd = false
  lastTop = scrollTop
  if (scrollTop < NEAR && props.conversation.older === 'idle') void props.conversation.loadOlder()
}

watch(
  () => props.conversation.live?.question,
  (question) => question && (atEnd = true),
)
// Older messages go in above what is being read, which must not move.
watch([() => props.conversation.messages[0]?.id, () => props.conversation.older], async () => {
  const anchor = content.value!.querySelector('article')
  const before = anchor?.getBoundingClientRect().top
  await nextTick()
  if (anchor?.isConnected) scroller.value!.scrollTop += anchor.getBoundingClientRect().top - before!
})
onMounted(() => {
  sizes.observe(content.value!)
  toEnd()
})
onBeforeUnmount(() => sizes.disconnect())
</script>

<template>
  <div
    ref="scroller"
    class="messages"
    tabindex="0"
    role="region"
    :aria-label="t('run.messages')"
    @scroll.passive="scrolled"
    @toggle.capture="atEnd = false"
  >
    <div ref="content" class="stack column">
      <NButton
        v-if="conversation.messages[0]?.seq > 1"
        quaternary
        size="small"
        :type="conversation.older === 'failed' ? 'error' : 'default'"
        :loading="conversation.older === 'loading'"
        @click="conversation.loadOlder"
      >
        {{ t(conversation.older === 'failed' ? 'run.olderFailed' : 'run.older') }}
      </NButton>
      <article
        v-for="message in messages"
        :key="message.id"
        :class="message.role === 'user' ? 'question' : 'answer stack'"
        :data-seq="message.seq"
      >
        <template v-if="message.role === 'user'">
          {{ message.injected ? t('run.continue') : message.content }}
        </template>
        <template v-else>
          <slot name="answer" :message><MarkdownText :text="message.content" /></slot>
          <MessageCitations :citations="message.citations" />
          <div v-if="message.citations.some(({ source }) => source)">
            <KeepAsLead
              size="tiny"
              :sources="message.citations.map(({ source }) => source)"
              :note="message.citations.map(({ text }) => text).join('\n')"
            />
          </div>
          <NAlert v-if="message.status === 'INTERRUPTED'" type="warning" :bordered="false">
            <div class="row">
              <span class="grow">{{ t(message.content ? 'run.interrupted' : 'run.interruptedEmpty') }}</span>
              <NButton v-if="message === last && !conversation.live" size="tiny" @click="conversation.send()">
                {{ t('run.continue') }}
              </NButton>
            </div>
          </NAlert>
          <div class="foot">
            <div class="stack">
              <DecidedCalls :calls="message.approvals" />
              <MessageTrace :conversation :message />
            </div>
            <span class="row muted small stamp">
              {{ moment(message.createAt) }}
              <IconButton
                :icon="Star"
                :label="t('run.star')"
                :active="message.starred"
                :aria-pressed="message.starred"
                @click="action.run(() => conversation.star(message))"
              />
            </span>
          </div>
        </template>
      </article>
      <template v-if="conversation.live">
        <article v-if="conversation.live.question" class="question">{{ conversation.live.question }}</article>
        <article class="answer stack" aria-busy="true">
          <slot name="live" :live="conversation.live"><MarkdownText :text="conversation.live.text" /></slot>
          <MessageTrace :conversation :live="conversation.live" />
          <p class="row muted" role="status">
            <NSpin :size="13" />
            {{ activity }}
          </p>
        </article>
      </template>
      <slot />
    </div>
  </div>
</template>

<style scoped>
.messages {
  flex: 1;
  min-height: 0;
  overflow-y: auto;
  overflow-anchor: none;
  outline-offset: -2px;
}
.column {
  max-width: 920px;
  margin: 0 auto;
  padding: 14px 16px;
}
.question {
  align-self: flex-end;
  max-width: 85%;
  padding: 7px 12px;
  border-radius: 10px 10px 2px;
  background: #dfebf6;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.foot {
  position: relative;
}
.foot:has(> .stack > .card) {
  padding-top: 26px;
}
.stamp {
  position: absolute;
  top: -5px;
  right: 0;
  gap: 2px;
}
</style>
