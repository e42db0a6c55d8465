<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { awaitsReview, isAdmin } from '../lists'
import ToolDefinition from './ToolDefinition.vue'

const { server, tools } = defineProps<{ server: Schemas['McpServer']; tools: Schemas['McpTool'][] }>()
const emit = defineEmits<{ close: []; settled: [] }>()
const action = useAction()
const several = tools.length > 1
const compared = tools.some((tool) => tool.definition && tool.pending)

async function accept() {
  await action.run(async () => {
    for (const { code, digest } of tools) {
      const params = { path: { server_id: server.id, code } }
      // The digest is that of the definition on the screen, so a later one is refused.
      await api.POST('/api/ai/v1/mcp-servers/{server_id}/tools/{code}/accept', { params, body: { digest: digest! } })
    }
  }, t('square.acceptedNow'))
  emit('settled')
  emit('close')
}
</script>

<template>
  <ModalDialog :title="several ? server.code : tools[0].code" :width="compared ? 940 : 620" @close="emit('close')">
    <div class="stack">
      <NAlert v-if="tools.some(awaitsReview)" type="warning" :bordered="false">{{ t('square.reviewHint') }}</NAlert>
      <template v-for="tool in tools" :key="tool.code">
        <h2 v-if="several">{{ tool.name }}</h2>
        <NAlert v-if="tool.pending && !awaitsReview(tool)" type="error" :bordered="false">
          {{ t(tool.status === 'INVALID' ? 'square.invalidHint' : 'square.tasksHint') }}
        </NAlert>
        <NAlert v-else-if="tool.pending && tool.reworded" type="info" :bordered="false">
          {{ t('square.rewordedHint') }}
        </NAlert>
        <ToolDefinition :tool />
      </template>
    </div>
    <template v-if="isAdmin && tools.every(awaitsReview)" #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :loading="action.busy" @click="accept">
        {{ several ? t('square.acceptAll', { n: tools.length }) : t('square.accept') }}
      </NButton>
    </template>
  </ModalDialog>
</template>
