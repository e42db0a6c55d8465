<script setup lang="ts">
import { NSkeleton } from 'naive-ui'
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import MarkdownText from '@/components/MarkdownText.vue'
import type { Live, Message } from '@/conversation/conversation'
import InsightReport from './InsightReport.vue'

const props = defineProps<{
  message?: Message
  live?: Live
  stored?: Schemas['StoredClue'][]
  expectReport?: boolean
}>()
const FENCE = /```insight\n([^\n]*)\n```\n?/

// Only the server can say that a text holds a checked report: by the message's type, or by an `insight` event.
const parts = computed<{ before: string; after: string; report?: Schemas['Report']; pending?: boolean }>(() => {
  const text = props.message?.content ?? props.live!.text
  const fence = props.live || props.message!.contentType === 'insight' ? FENCE.exec(text) : null
  if (!fence) return { before: text, after: '', report: props.live?.report }
  const around = { before: text.slice(0, fence.index), after: text.slice(fence.index + fence[0].length) }
  if (props.live) return { ...around, report: props.live.report, pending: true }
  try {
    return { ...around, report: JSON.parse(fence[1]) as Schemas['Report'] }
  } catch {
    return { before: text, after: '' }
  }
})
</script>

<template>
  <MarkdownText v-if="parts.before.trim()" :text="parts.before" />
  <InsightReport v-if="parts.report" :report="parts.report" :message-id="message?.id" :stored />
  <div v-else-if="parts.pending || (expectReport && !parts.before)" class="card pad stack" aria-hidden="true">
    <NSkeleton v-for="width in ['30%', '100%', '85%']" height="16px" :width :sharp="false" />
    <NSkeleton height="56px" :sharp="false" />
  </div>
  <MarkdownText v-if="parts.after.trim()" :text="parts.after" />
</template>
