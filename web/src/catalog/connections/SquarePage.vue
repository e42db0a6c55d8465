<script setup lang="ts">
import { Plug } from 'lucide-vue-next'
import { NButton, NSelect } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { awaitsReview, isAdmin, optionsOf, readAgents, readServers } from '../lists'
import AddButton from '../parts/AddButton.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import StoredSwitch from '../parts/StoredSwitch.vue'
import ServerDialog from './ServerDialog.vue'
import ServerTools from './ServerTools.vue'

const [query, action] = [useQuery({ server: '', agent: '' }), useAction()]
const editing = shallowRef<{ server?: Schemas['McpServer'] }>()
const servers = useLoad(readServers)
const agents = useLoad(async () => (await readAgents()).filter(({ builtin }) => !builtin))
const agent = computed(() => agents.data?.find(({ id }) => id === query.agent) ?? agents.data?.[0])

function entry({ code, enabled, tools }: Schemas['McpServer']) {
  const n = tools.filter(awaitsReview).length
  const note = enabled ? t('tools.count', { n: tools.length }) : t('outcome.disabled')
  return { name: code, note, flag: n ? t('square.waiting', { n }) : undefined }
}

const its = (id: string) => ({ params: { path: { server_id: id } } })
const discover = (id: string) =>
  action.run(
    () => api.POST('/api/ai/v1/mcp-servers/{server_id}/discover', its(id)).then(servers.reload),
    t('square.discovered'),
  )
</script>

<template>
  <PageFrame :hint="t('square.hint')">
    <template #actions><AddButton admin :label="t('square.new')" @click="editing = {}" /></template>
    <SplitView
      v-slot="{ row: server }"
      v-model="query.server"
      texts="square"
      :load="servers"
      :entry
      :icon="Plug"
      :label="t('square.servers')"
    >
      <section class="card">
        <div class="card-head">
          <StoredSwitch
            :value="server.enabled"
            :label="t('catalog.enable', { name: server.code })"
            :disabled="!isAdmin"
            :save="
              (enabled) => api.PATCH('/api/ai/v1/mcp-servers/{server_id}', { ...its(server.id), body: { enabled } })
            "
            @settled="servers.reload"
          />
          <h2 class="grow">{{ server.code }}</h2>
          <template v-if="isAdmin">
            <NButton size="small" :loading="action.busy" @click="discover(server.id)">
              {{ t('square.discover') }}
            </NButton>
            <RowActions
              :name="server.code"
              :warning="t('square.deleteWarning')"
              :remove="() => api.DELETE('/api/ai/v1/mcp-servers/{server_id}', its(server.id))"
              @edit="editing = { server }"
              @removed="servers.reload"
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
      <ServerTools :server :agent @changed="servers.reload" @bound="agents.reload">
        <div v-if="agent" class="grow">
          <FormField :label="t('square.bindFor')" :width="240">
            <NSelect :value="agent.id" :options="optionsOf(agents.data)" @update:value="query.agent = $event" />
          </FormField>
        </div>
        <LoadState v-else-if="agents.error" class="grow" :load="agents" />
        <RouterLink v-else-if="agents.data" :to="{ name: 'agents' }">{{ t('square.needAgent') }}</RouterLink>
      </ServerTools>
    </SplitView>
    <ServerDialog
      v-if="editing"
      :server="editing.server"
      @registered="query.server = $event"
      @saved="servers.reload"
      @close="editing = undefined"
    />
  </PageFrame>
</template>
