<script setup lang="ts">
import { Plug } from 'lucide-vue-next'
import { NButton, NSelect } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { isAdmin, optionsOf, readAgents, readServers } from '../lists'
import AddButton from '../parts/AddButton.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import StoredSwitch from '../parts/StoredSwitch.vue'
import ServerDialog from './ServerDialog.vue'
import ServerTools from './ServerTools.vue'

const [query, action] = [useQuery({ server: '', agent: '' }), useAction()]
const editing = shallowRef<{ server?: Schemas['McpServer'] }>()
const square = useLoad(async () => {
  const [servers, agents] = await Promise.all([readServers(), readAgents()])
  return { servers, agents: agents.filter(({ builtin }) => !builtin) }
})
const chosen = <T extends { id: string }>(rows: T[] | undefined, id: string) =>
  rows?.find((row) => row.id === id) ?? rows?.[0]
const server = computed(() => chosen(square.data?.servers, query.server))
const agent = computed(() => chosen(square.data?.agents, query.agent))
const entries = computed(() =>
  (square.data?.servers ?? []).map(({ id, code, enabled, tools }) => {
    const n = tools.filter(({ status }) => status === 'NEW' || status === 'CHANGED').length
    const note = enabled ? t('tools.count', { n: tools.length }) : t('outcome.disabled')
    return { id, name: code, note, flag: n ? t('square.waiting', { n }) : undefined }
  }),
)

const params = computed(() => ({ path: { server_id: server.value!.id } }))
const discover = () =>
  action.run(async () => {
    await api.POST('/api/ai/v1/mcp-servers/{server_id}/discover', { params: params.value })
    square.reload()
  }, t('square.discovered'))
</script>

<template>
  <PageFrame :hint="t('square.hint')">
    <template #actions><AddButton admin :label="t('square.new')" @click="editing = {}" /></template>
    <LoadState :load="square">
      <EmptyState v-if="!server" class="card" :icon="Plug" :title="t('square.none')" :hint="t('square.noneHint')" />
      <SplitView v-else :entries :chosen="server.id" :label="t('square.servers')" @choose="query.server = $event">
        <section :key="server.id" class="card">
          <div class="card-head">
            <StoredSwitch
              :value="server.enabled"
              :label="t('catalog.enable', { name: server.code })"
              :disabled="!isAdmin"
              :save="(enabled) => api.PATCH('/api/ai/v1/mcp-servers/{server_id}', { params, body: { enabled } })"
              @settled="square.reload"
            />
            <h2 class="grow">{{ server.code }}</h2>
            <template v-if="isAdmin">
              <NButton size="small" :loading="action.busy" @click="discover">{{ t('square.discover') }}</NButton>
              <RowActions
                :name="server.code"
                :warning="t('square.deleteWarning')"
                :remove="() => api.DELETE('/api/ai/v1/mcp-servers/{server_id}', { params })"
                @edit="editing = { server }"
                @removed="square.reload"
              />
            </template>
          </div>
          <dl class="pad facts">
            <template v-if="server.description">
              <dt>{{ t('catalog.description') }}</dt>
              <dd>{{ server.description }}</dd>
            </template>
            <template v-if="server.url">
              <dt>{{ t('models.url') }}</dt>
              <dd>{{ server.url }}</dd>
            </template>
            <dt>{{ t('square.discoveredAt') }}</dt>
            <dd>{{ moment(server.discoveredAt) }}</dd>
          </dl>
        </section>
        <ServerTools :server :agent @changed="square.reload">
          <div v-if="agent" class="grow">
            <FormField :label="t('square.bindFor')" :width="240">
              <NSelect
                :value="agent.id"
                :options="optionsOf(square.data!.agents)"
                @update:value="query.agent = $event"
              />
            </FormField>
          </div>
          <RouterLink v-else :to="{ name: 'agents' }">{{ t('square.needAgent') }}</RouterLink>
        </ServerTools>
      </SplitView>
    </LoadState>
    <ServerDialog
      v-if="editing"
      :server="editing.server"
      @registered="query.server = $event"
      @saved="square.reload"
      @close="editing = undefined"
    />
  </PageFrame>
</template>
