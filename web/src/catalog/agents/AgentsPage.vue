<script setup lang="ts">
import { Bot, Copy } from 'lucide-vue-next'
import { useRouter } from 'vue-router'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import IconButton from '@/components/IconButton.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { agentName, agentPurpose, INSIGHT_AGENT, readAgents } from '../lists'
import ListPage from '../parts/ListPage.vue'
import RowActions from '../parts/RowActions.vue'
import TextField from '../parts/TextField.vue'
import { editable } from './editable'

type Agent = Schemas['Agent']
const [agents, router] = [useLoad(readAgents), useRouter()]
const blank: Schemas['NewAgent'] = { code: '', name: '' }
const editor = (agentId: string) => ({ name: 'agent', params: { agentId } })

function grants({ allTools, toolGroups, packIds, toolNames, mcpServerIds }: Agent) {
  const chosen = allTools ? {} : { groupCount: toolGroups, packCount: packIds }
  const counted = Object.entries({ ...chosen, toolCount: toolNames, serverCount: mcpServerIds })
    .filter(([, list]) => list?.length)
    .map(([key, list]) => t(`agents.${key}`, { n: list!.length }))
  return [...(allTools ? [t('agents.reach.all')] : []), ...counted].join(' · ') || t('agents.baseOnly')
}

async function create(body: typeof blank) {
  const { id } = await ask(api.POST('/api/ai/v1/agents', { body }))
  await router.push(editor(id))
}
const remove = (id: string) => api.DELETE('/api/ai/v1/agents/{agent_id}', { params: { path: { agent_id: id } } })
</script>

<template>
  <ListPage texts="agents" :blank :needs="['name', 'code']" :create>
    <template #default="{ edit }">
      <LoadState v-slot="{ data }" class="card" :load="agents">
        <table class="grid">
          <thead>
            <tr>
              <th>{{ t('common.name') }}</th>
              <th>{{ t('catalog.code') }}</th>
              <th>{{ t('agents.tools') }}</th>
              <th>{{ t('agents.mode') }}</th>
              <th :aria-label="t('common.actions')" />
            </tr>
          </thead>
          <tbody>
            <tr v-for="agent in data" :key="agent.id">
              <td class="text">
                <h3 class="row">
                  <RouterLink :to="editor(agent.id)" class="row">
                    <Bot :size="16" />
                    {{ agentName(agent) }}
                  </RouterLink>
                  <span v-if="agent.builtin" class="chip nowrap">{{ t('catalog.builtin') }}</span>
                </h3>
                <p class="muted small" style="margin-left: 24px">{{ agentPurpose(agent) }}</p>
              </td>
              <td class="text muted">
                <code class="small">{{ agent.code }}</code>
              </td>
              <td class="text">{{ grants(agent) }}</td>
              <td class="nowrap">{{ t(`agents.modes.${agent.reasoningMode}`) }}</td>
              <td class="figure">
                <IconButton
                  v-if="agent.id !== INSIGHT_AGENT"
                  class="copy"
                  :icon="Copy"
                  :label="t('agents.copy')"
                  @click="edit({ ...editable(agent), name: t('agents.copyOf', { name: agent.name }), code: '' })"
                />
                <RowActions
                  v-if="!agent.builtin"
                  :name="agent.name"
                  :warning="t('agents.deleteWarning')"
                  :remove="() => remove(agent.id)"
                  @edit="router.push(editor(agent.id))"
                  @removed="agents.reload"
                />
              </td>
            </tr>
          </tbody>
        </table>
      </LoadState>
    </template>
    <template #form="{ draft }">
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.code" :label="t('catalog.code')" :hint="t('agents.codeHint')" :max="128" />
    </template>
  </ListPage>
</template>

<style scoped>
.copy {
  vertical-align: middle;
}
</style>
