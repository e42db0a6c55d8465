<script lang="ts">
const TABS = ['wording', 'definition', 'run', 'why'] as const
export type Tab = (typeof TABS)[number]
</script>

<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import LoadState from '@/components/LoadState.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { choices, t } from '@/i18n'
import { toolName } from '../lists'
import JsonText from '../parts/JsonText.vue'
import WhyPanel from '../policies/WhyPanel.vue'
import ManualRun from './ManualRun.vue'
import type { Tool } from './schema'
import ToolWording from './ToolWording.vue'

const props = defineProps<{ tool: Tool }>()
defineEmits<{ saved: [] }>()
const tab = defineModel<Tab>('tab', { required: true })
const definition = useLoad(() =>
  ask(api.GET('/api/ai/v1/tools/{code}/definition', { params: { path: { code: props.tool.code } } })),
)
</script>

<template>
  <ModalDialog :title="toolName(tool.code)" :width="800">
    <div class="stack" style="height: min(640px, 92vh - 100px)">
      <div class="row wrap">
        <ChoiceButtons v-model="tab" :label="t('catalog.view')" :options="choices('tools.tab', TABS)" />
        <code class="grow muted small" style="text-align: right">{{ tool.code }}</code>
      </div>
      <div class="panel">
        <KeepAlive>
          <ToolWording v-if="tab === 'wording'" :tool @saved="$emit('saved')" />
          <ManualRun v-else-if="tab === 'run'" :tool />
          <WhyPanel v-else-if="tab === 'why'" :code="tool.code" />
        </KeepAlive>
        <LoadState v-if="tab === 'definition'" v-slot="{ data }" class="stack" :load="definition">
          <p class="muted">{{ t('tools.definitionHint') }}</p>
          <JsonText :value="data" :label="t('tools.tab.definition')" />
        </LoadState>
      </div>
    </div>
  </ModalDialog>
</template>

<style scoped>
.panel {
  margin: 0 -4px;
  padding: 0 4px;
  overflow: auto;
}
</style>
