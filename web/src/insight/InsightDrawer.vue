<script setup lang="ts">
import { History, Maximize2, Minimize2, RefreshCw, Sparkles, X } from 'lucide-vue-next'
import { NAlert } from 'naive-ui'
import { computed, onMounted, onUnmounted, ref, watch } from 'vue'
import { api, ask } from '@/api/client'
import { opening, useLoad } from '@/api/requests'
import ApprovalCard from '@/catalog/chat/ApprovalCard.vue'
import { INSIGHT_AGENT, readAssembly } from '@/catalog/lists'
import IconButton from '@/components/IconButton.vue'
import LoadState from '@/components/LoadState.vue'
import MarkedText from '@/components/MarkedText.vue'
import MessageComposer from '@/conversation/MessageComposer.vue'
import MessageList from '@/conversation/MessageList.vue'
import SessionMenu from '@/conversation/SessionMenu.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import { useAnalysis } from './analysis'
import ContextBar from './ContextBar.vue'
import InsightAnswer from './InsightAnswer.vue'
import ResizeHandle from './ResizeHandle.vue'

const WIDTH = 'casewise.drawer'
const [current, analysis] = [useCase(), useAnalysis()]
const { conversation } = analysis
const root = ref<HTMLElement>()
const width = ref(Number(localStorage.getItem(WIDTH)) || Math.max(480, Math.min(640, innerWidth - 480)))
watch(width, (pixels) => localStorage.setItem(WIDTH, String(pixels)))

const sessionId = computed(() => conversation.session?.id)
const reports = computed(() => conversation.messages.filter(({ contentType }) => contentType === 'insight').length)
const answered = computed(() => conversation.messages.some(({ role, content }) => role === 'assistant' && content))
const clues = useLoad(async () => {
  void current.version
  if (!reports.value) return []
  const query = { caseId: current.id, sessionId: sessionId.value, limit: 100 }
  return (await ask(api.GET('/insight/continuous/clues', { params: { query } }))).records
})
watch(() => current.version, conversation.reread)

function escape(event: KeyboardEvent) {
  if (event.isComposing) return
  if (analysis.full) analysis.full = false
  // A stray key must not end a run, lose a draft, or do more than close the menu that it was meant for.
  else if (
    !conversation.live &&
    !(event.target as HTMLTextAreaElement).value &&
    !document.querySelector('.n-dropdown-menu')
  )
    analysis.close()
}

const opener = document.activeElement as HTMLElement | null
onMounted(() => root.value!.focus())
onUnmounted(() => opener?.focus())

// A session made without a model takes up whichever has been set up since.
const madeWithoutModel = computed(() => conversation.session?.modelName === null)
const needsModel = useLoad(async () => madeWithoutModel.value && !(await readAssembly(INSIGHT_AGENT)).modelName)
</script>

<template>
  <aside
    ref="root"
    tabindex="-1"
    :aria-label="t('drawer.title')"
    :class="{ full: analysis.full }"
    :style="{ '--width': `${width}px` }"
    @keydown.esc="escape"
  >
    <header class="row">
      <Sparkles :size="17" color="var(--accent)" />
      <h2 class="grow">{{ t('drawer.title') }}</h2>
      <IconButton
        :icon="RefreshCw"
        :label="t('drawer.again')"
        :disabled="!conversation.session"
        @click="analysis.again"
      />
      <SessionMenu v-slot="{ shown }" :conversation @open="analysis.open" @gone="analysis.close">
        <IconButton :icon="History" :label="t('drawer.history')" :aria-expanded="shown" />
      </SessionMenu>
      <IconButton
        :icon="analysis.full ? Minimize2 : Maximize2"
        :label="t(analysis.full ? 'drawer.leaveFull' : 'drawer.full')"
        @click="analysis.full = !analysis.full"
      />
      <IconButton :icon="X" :label="t('common.close')" @click="analysis.close" />
    </header>
    <template v-if="conversation.session?.context">
      <ContextBar :session="conversation.session" :context="conversation.session.context" />
      <NAlert v-if="clues.error" type="warning" :bordered="false">
        <button class="link" @click="clues.reload">{{ t('drawer.noLeads') }}</button>
      </NAlert>
      <MessageList :key="sessionId" :conversation>
        <template #answer="{ message }">
          <InsightAnswer :message :stored="clues.data" />
          <section
            v-if="
              message.messageType === 'first_round' && message.contentType !== 'insight' && message.status === 'DONE'
            "
            class="muted small"
          >
            <p>{{ t('report.prose') }} {{ t('common.zone', { zone: conversation.session.context.timezone }) }}</p>
            <ul class="bullets" :aria-label="t('context.coverage')">
              <li v-for="one in conversation.session.context.coverage.slice(0, 12)" :key="one.party">
                <MarkedText :text="one.subject" />
                · {{ one.months }}
              </li>
            </ul>
          </section>
        </template>
        <template #live="{ live }"><InsightAnswer :live :expect-report="!answered" /></template>
        <ApprovalCard :conversation />
      </MessageList>
      <MessageComposer
        :conversation
        :needs-model="needsModel.data"
        :suggestions="['first', 'innocent', 'missing'].map((name) => t(`drawer.${name}`))"
      />
    </template>
    <LoadState v-else :load="opening(analysis.error, analysis.retry)" />
    <ResizeHandle v-if="!analysis.full" v-model="width" :min="480" :max="1000" />
  </aside>
</template>

<style scoped>
aside {
  position: relative;
  display: flex;
  flex: none;
  flex-direction: column;
  width: min(var(--width), 100vw - 53px);
  border-left: 1px solid #d3dae2;
  background: #f8f9fb;
  box-shadow: -4px 0 16px rgb(27 39 51 / 6%);
}
aside.full {
  position: absolute;
  inset: 0;
  z-index: 10;
  width: auto;
  border: 0;
}
header {
  gap: 2px;
  padding: 10px 10px 8px 16px;
  background: #fff;
}
header h2 {
  margin-left: 6px;
  font-size: 15px;
}
</style>
