<script setup lang="ts">
import { watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import MarkdownText from '@/components/MarkdownText.vue'
import type { Conversation, Message } from '@/conversation/conversation'
import { t } from '@/i18n'
import PlanCard from './PlanCard.vue'

/** A stored answer. Its plans and drawings are in its trace, so that is read without waiting to be opened. */
const props = defineProps<{ conversation: Conversation; message: Message }>()
const plans = defineModel<Schemas['Plan'][]>('plans')
const [{ caseId }, { id }] = [props.conversation, props.message]
const trace = useLoad(() =>
  ask(api.GET('/chat/messages/{message_id}/trace', { params: { path: { message_id: id }, query: { caseId } } })),
)
watch([() => props.message.status, () => props.message.tokenCount], trace.reload)
watch(
  () => trace.data,
  (read) => {
    if (!read) return
    plans.value = read.plans
    props.conversation.steps = { ...props.conversation.steps, [id]: read.toolEvents }
  },
)
</script>

<template>
  <PlanCard v-for="plan in plans" :key="plan.no" :plan :paused="message.status === 'AWAITING_APPROVAL'" />
  <MarkdownText v-if="message.content.trim()" :text="message.content" />
  <button v-if="trace.error" class="link small" @click="trace.reload">{{ t('chat.noTrace') }}</button>
</template>
