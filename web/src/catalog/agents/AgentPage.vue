<script setup lang="ts">
import { Lock } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import { api, ask } from '@/api/client'
import { differences } from '@/api/edits'
import { useAction, useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { agentName, readAssembly } from '../lists'
import { useUnsavedWarning } from '@/components/unsaved'
import AgentFacts from './AgentFacts.vue'
import AgentForm from './AgentForm.vue'
import AssemblyCard from './AssemblyCard.vue'
import { agentEdits, type Draft, editable } from './editable'

const props = defineProps<{ agentId: string }>()
const [action, assembly] = [useAction(), useLoad(() => readAssembly(props.agentId))]
const [stored, draft] = [ref<Draft>(), ref<Draft>()]
watch(
  () => assembly.data?.agent,
  (agent) => {
    // What was typed while a save was being read back stays.
    if (agent && !unsaved.value) [stored.value, draft.value] = [editable(agent), editable(agent)]
  },
)

const unsaved = computed(() => Object.keys(differences(stored.value ?? {}, draft.value ?? {})).length > 0)
useUnsavedWarning(() => unsaved.value)

const save = () =>
  action.run(async () => {
    const sent: Draft = JSON.parse(JSON.stringify(draft.value))
    const params = { path: { agent_id: props.agentId } }
    const saved = await ask(
      api.PATCH('/api/ai/v1/agents/{agent_id}', { params, body: agentEdits(stored.value!, sent) }),
    )
    draft.value = { ...editable(saved), ...differences(sent, draft.value!) }
    stored.value = editable(saved)
    assembly.reload()
  }, t('common.saved'))
</script>

<template>
  <PageFrame :title="assembly.data && agentName(assembly.data.agent)" :hint="assembly.data?.agent.code">
    <template v-if="assembly.data?.agent.builtin" #actions>
      <span class="chip nowrap">
        <Lock :size="12" />
        {{ t('agents.fixed') }}
      </span>
    </template>
    <LoadState class="stack" :class="{ columns: assembly.data?.agent.builtin === false }" :load="assembly">
      <template #failed>
        <RouterLink :to="{ name: 'agents' }">{{ t('agents.toList') }}</RouterLink>
      </template>
      <template #default="{ data }">
        <AgentFacts v-if="data.agent.builtin" :assembly="data" />
        <AgentForm v-else-if="draft" :draft :assembly="data">
          <div class="card row end saving">
            <span v-if="unsaved" class="chip medium nowrap">{{ t('catalog.unsaved') }}</span>
            <NButton type="primary" :disabled="!unsaved || !draft.name.trim()" :loading="action.busy" @click="save">
              {{ t('common.save') }}
            </NButton>
          </div>
        </AgentForm>
        <AssemblyCard :assembly="data" :unsaved />
      </template>
    </LoadState>
  </PageFrame>
</template>

<style scoped>
.saving {
  position: sticky;
  bottom: -24px;
  z-index: 2;
  padding: 10px 16px;
  box-shadow: 0 -4px 12px rgb(27 39 51 / 6%);
}
.columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr) clamp(290px, 34%, 420px);
  align-items: start;
  gap: 12px;
}
</style>
