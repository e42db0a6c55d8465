<script setup lang="ts">
import { CircleCheck, CircleX, Ellipsis } from 'lucide-vue-next'
import { computed, defineAsyncComponent, ref, watch } from 'vue'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { toolName } from '@/shell/declared'
import type { Conversation, Live, Message } from './conversation'
import ToolResult from './ToolResult.vue'

const ToolDrawing = defineAsyncComponent(() => import('./ToolDrawing.vue'))
/**
 * The process behind a stored message, or behind the answer in progress. Reading a trace leaves an audit row, so it
 * waits until it is opened, unless the answer has a plan or a drawing to show.
 */
const props = defineProps<{ conversation: Conversation; message?: Message; live?: Live }>()
const { prefix, caseId } = props.conversation
const [id, wanted, open] = [props.message?.id, ref(false), ref(false)]
const work = computed(() => props.live ?? props.conversation.work[id!])
const trace = useLoad(async () => {
  if (!wanted.value) return undefined
  if (!id) return null
  return ask(
    api.GET(`${prefix}/messages/{message_id}/trace`, { params: { path: { message_id: id }, query: { caseId } } }),
  )
})
watch(
  () => trace.data,
  (read) => {
    if (!read) return
    const found = { steps: read.toolEvents, plans: read.plans, status: props.message!.status }
    props.conversation.work = { ...props.conversation.work, [id!]: found }
  },
)

function due() {
  const known = props.conversation.work[id!]
  // An answer that paused for an approval is completed in place.
  return known ? known.status !== props.message!.status : props.message?.illustrated
}
watch(due, (now) => now && (wanted.value ? trace.reload() : (wanted.value = true)), { immediate: true })

function toggled({ target }: Event) {
  open.value = (target as HTMLDetailsElement).open
  wanted.value = true
}
const steps = computed(() => work.value?.steps ?? [])
const thinking = computed(() => props.live?.thinking ?? trace.data?.metadata.thinking)
const drawings = computed(() =>
  steps.value.filter((step) => step.ok && ['render_chart', 'render_graph'].includes(step.name)),
)
const original = computed(() =>
  trace.data?.original
    .filter((part) => part.role === 'assistant' && part.content)
    .map((part) => part.content)
    .join('\n\n'),
)
const usage = computed(() => trace.data?.metadata.usage as { totalTokens?: number } | undefined)
</script>

<template>
  <ToolDrawing v-for="step in drawings" :key="step.id" :result="step.result!" :shown="step.shown" />
  <button v-if="trace.error && !open" class="link small" @click="trace.reload">{{ t('run.noTrace') }}</button>
  <details class="trace" @toggle="toggled">
    <summary class="muted small">
      {{ t('run.process') }}
      <template v-if="steps.length">· {{ t('run.calls', { n: steps.length }) }}</template>
    </summary>
    <LoadState v-if="open" :load="trace">
      <ol class="stack tight">
        <li v-if="thinking">
          <details>
            <summary>{{ t('run.thinking') }}</summary>
            <p class="raw muted">{{ thinking }}</p>
          </details>
        </li>
        <li v-for="step in steps" :key="step.id">
          <details>
            <summary>
              {{ toolName(step.name) }}
              <Ellipsis v-if="step.ok === undefined" :size="14" />
              <CircleCheck v-else-if="step.ok" :size="14" color="var(--good)" />
              <span v-else class="chip high">
                <CircleX :size="12" />
                {{ t('run.refused') }}
              </span>
            </summary>
            <div class="stack tight">
              <code class="raw muted small">{{ step.name }} {{ JSON.stringify(step.input) }}</code>
              <ToolResult v-if="step.result" :result="step.result" :shown="step.shown" />
            </div>
          </details>
        </li>
        <li v-if="!steps.length" class="muted">{{ t(live ? 'run.noCallsYet' : 'run.noCalls') }}</li>
        <template v-if="trace.data?.metadata.model">
          <li v-if="original">
            <details>
              <summary>{{ t('run.original') }}</summary>
              <p class="raw muted">{{ original }}</p>
            </details>
          </li>
          <li class="muted small">
            {{ t('run.usage', { model: trace.data.metadata.model, tokens: usage?.totalTokens ?? 0 }) }}
          </li>
        </template>
      </ol>
    </LoadState>
  </details>
</template>

<style scoped>
.trace > summary {
  width: fit-content;
}
ol {
  margin: 8px 0 0 4px;
  padding: 0 0 0 14px;
  border-left: 2px solid var(--line);
  list-style: none;
}
summary > svg {
  vertical-align: -2px;
}
.raw {
  max-height: 280px;
  overflow: auto;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
