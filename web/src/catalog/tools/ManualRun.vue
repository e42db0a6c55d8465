<script setup lang="ts">
import { Play } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { computed, ref, shallowRef, watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import ToolResult from '@/conversation/ToolResult.vue'
import { t } from '@/i18n'
import { agentName, optionsOf, readAgents } from '../lists'
import JsonText from '../parts/JsonText.vue'
import LazySelect from '../parts/LazySelect.vue'
import OutcomeChip from '../parts/OutcomeChip.vue'
import TextField from '../parts/TextField.vue'
import ArgumentTable from './ArgumentTable.vue'
import CaseSelect from './CaseSelect.vue'
import { argumentsOf, type Tool } from './schema'

const props = defineProps<{ tool: Tool }>()
const [action, caseId, agentId] = [useAction(), ref<string | null>(null), ref<string | null>(null)]
const all = computed(() => argumentsOf(props.tool.inputSchema))
const blanks = all.value.filter(({ required }) => required).map(({ name, blank }) => [name, blank])
const typed = ref(JSON.stringify(Object.fromEntries(blanks), null, 2))
const answer = shallowRef<Schemas['ManualResult']>()
// A result must not stand under another case's name.
watch([caseId, agentId], () => (answer.value = undefined))

const input = computed<Record<string, unknown> | null>(() => {
  try {
    const value = JSON.parse(typed.value)
    return typeof value === 'object' && !Array.isArray(value) ? value : null
  } catch {
    return null
  }
})
const run = () =>
  action.run(async () => {
    const body = { caseId: caseId.value!, agentId: agentId.value, input: input.value! }
    answer.value = undefined
    const params = { path: { code: props.tool.code } }
    const given = await ask(api.POST('/api/ai/v1/tools/{code}/execute', { params, body }))
    if (body.caseId === caseId.value && body.agentId === agentId.value) answer.value = given
  })
</script>

<template>
  <div class="stack">
    <div class="row wrap">
      <CaseSelect v-model="caseId" />
      <LazySelect
        v-model="agentId"
        :label="t('tools.asAgent')"
        :width="240"
        :placeholder="t('policies.noAgent')"
        :known="[]"
        :read="async () => optionsOf(await readAgents(), agentName)"
      />
    </div>
    <TextField v-model="typed" :label="t('tools.input')" :rows="3" />
    <details>
      <summary class="muted small">{{ t('tools.argument') }}</summary>
      <ArgumentTable :of="all" />
    </details>
    <div class="row">
      <span v-if="input" class="grow muted small">{{ t('tools.runHint') }}</span>
      <span v-else class="grow small" role="alert" style="color: var(--high)">{{ t('tools.notJson') }}</span>
      <NButton type="primary" :disabled="!input || !caseId" :loading="action.busy" @click="run">
        <template #icon><Play :size="14" /></template>
        {{ t('tools.run') }}
      </NButton>
    </div>
    <section v-if="answer" class="stack tight" :aria-label="t('calls.result')">
      <h3 class="row">
        {{ t('calls.result') }}
        <OutcomeChip :outcome="answer.ok ? 'ok' : String(answer.result.error)" />
      </h3>
      <ToolResult :result="answer.result" :shown="answer.shown" />
      <details>
        <summary class="muted small">{{ t('tools.asModel') }}</summary>
        <JsonText :value="answer.text" :label="t('tools.asModel')" />
      </details>
    </section>
  </div>
</template>
