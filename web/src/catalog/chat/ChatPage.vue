<script setup lang="ts">
import { History, Plus } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { computed, watch } from 'vue'
import { useRoute } from 'vue-router'
import { api, ask } from '@/api/client'
import { opening, useAction, useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import MarkdownText from '@/components/MarkdownText.vue'
import { useQuery } from '@/components/query'
import { useConversation } from '@/conversation/conversation'
import MessageComposer from '@/conversation/MessageComposer.vue'
import MessageList from '@/conversation/MessageList.vue'
import SessionMenu from '@/conversation/SessionMenu.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import { agentName, readAgents } from '../lists'
import AgentPicker from './AgentPicker.vue'
import ApprovalCard from './ApprovalCard.vue'
import PlanCard from './PlanCard.vue'

const TITLE_LENGTH = 60
const [current, action, query] = [useCase(), useAction(), useQuery({ session: '', agent: '1' })]
const [agents, route, conversation] = [useLoad(readAgents), useRoute(), useConversation('/chat', current.id)]
const show = () => (query.session ? conversation.open(query.session) : conversation.leave())
watch(
  () => query.session,
  (id) => id !== conversation.session?.id && show(),
  { immediate: true },
)

const agent = computed(() => agents.data?.find(({ id }) => id === conversation.session?.agentId))
const closed = computed(() => {
  if (conversation.session?.agentGone) return t('chat.agentGone')
  return conversation.session && agents.data && !agent.value ? t('chat.notYours') : ''
})

/** A chat is stored with its first question, so that looking at agents leaves no empty ones. */
async function start(question?: string) {
  const title = [...question!.replace(/\s+/g, ' ')].slice(0, TITLE_LENGTH).join('')
  const opened = await action.run(async () => {
    const body = { caseId: current.id, agentId: query.agent, title }
    const { sessionId } = await ask(api.POST('/chat/sessions', { body }))
    if (!(await conversation.open(sessionId))) throw conversation.error
    if (route.name === 'chat') query.session = sessionId
  })
  return opened && conversation.send(question)
}
const composing = computed(() => (conversation.session ? conversation : { ...conversation, error: null, send: start }))
</script>

<template>
  <main>
    <header class="card-head">
      <div class="grow">
        <h1>{{ conversation.session?.title ?? t('chat.title') }}</h1>
        <p v-if="conversation.session" class="muted small">
          {{ [agent && agentName(agent), conversation.session.modelName].filter(Boolean).join(' · ') }}
        </p>
      </div>
      <SessionMenu v-slot="{ shown }" :conversation @open="query.session = $event" @gone="query.session = ''">
        <NButton size="small" :aria-expanded="shown">
          <template #icon><History :size="15" /></template>
          {{ t('chat.history') }}
        </NButton>
      </SessionMenu>
      <NButton size="small" :disabled="!query.session" @click="query.session = ''">
        <template #icon><Plus :size="15" /></template>
        {{ t('chat.new') }}
      </NButton>
    </header>
    <MessageList v-if="conversation.session" :key="conversation.session.id" :conversation>
      <template #answer="{ message }">
        <PlanCard v-for="plan in conversation.work[message.id]?.plans" :key="plan.no" :plan :ended="message.status" />
        <MarkdownText v-if="message.content.trim()" :text="message.content" />
      </template>
      <template #live="{ live }">
        <PlanCard v-for="plan in live.plans" :key="plan.no" :plan />
        <MarkdownText v-if="live.text.trim()" :text="live.text" />
      </template>
      <ApprovalCard v-if="!conversation.session.agentGone" :conversation :watching="Boolean(closed)" />
    </MessageList>
    <div v-else class="before">
      <LoadState v-if="query.session" :load="opening(conversation.error, show)" />
      <LoadState v-else v-slot="{ data }" :load="agents">
        <AgentPicker v-model="query.agent" :agents="data" />
      </LoadState>
    </div>
    <p v-if="closed" class="pad muted closed" role="status">{{ closed }}</p>
    <MessageComposer
      v-else-if="conversation.session || !query.session"
      :conversation="composing"
      :placeholder="t('chat.ask')"
      :suggestions="conversation.session ? [] : ['top', 'night', 'graph'].map((name) => t(`chat.${name}`))"
    />
  </main>
</template>

<style scoped>
main {
  position: relative;
  display: flex;
  flex-direction: column;
  height: 100%;
}
header {
  flex-wrap: nowrap;
  min-height: 58px;
  padding: 6px 20px;
  background: #fff;
}
h1 {
  overflow: hidden;
  font-size: 15px;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.before {
  flex: 1;
  overflow: auto;
}
.closed {
  border-top: 1px solid var(--line);
  background: #fff;
  text-align: center;
}
</style>
