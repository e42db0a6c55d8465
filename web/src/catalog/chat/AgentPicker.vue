<script setup lang="ts">
import { MessagesSquare } from 'lucide-vue-next'
import { NAlert, NSelect } from 'naive-ui'
import type { Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { agentName, agentPurpose, isAdmin, optionsOf, readAssembly } from '../lists'

defineProps<{ agents: Schemas['Agent'][] }>()
const agentId = defineModel<string>({ required: true })
const assembly = useLoad(
  () => readAssembly(agentId.value),
  () => agentId.value,
)
</script>

<template>
  <div class="stack picker">
    <EmptyState :icon="MessagesSquare" :title="t('chat.welcome')" :hint="t('chat.hint')" />
    <FormField :label="t('catalog.agent')">
      <NSelect v-model:value="agentId" filterable :options="optionsOf(agents, agentName)" />
    </FormField>
    <LoadState v-if="assembly.error" :load="assembly" />
    <div v-else-if="assembly.data" class="stack tight small">
      <p class="muted">{{ agentPurpose(assembly.data.agent) }}</p>
      <p class="row wrap">
        <span v-if="assembly.data.modelName" class="chip">{{ t('models.model') }} · {{ assembly.data.modelName }}</span>
        <span class="chip">{{ t('tools.count', { n: assembly.data.definitions.length }) }}</span>
        <span class="grow" />
        <RouterLink :to="{ name: 'agent', params: { agentId } }">{{ t('chat.seeAgent') }}</RouterLink>
      </p>
      <NAlert v-if="!assembly.data.modelName" type="warning" :bordered="false">
        {{ t('chat.noModel') }}
        <RouterLink v-if="isAdmin" :to="{ name: 'models' }">{{ t('run.setModel') }}</RouterLink>
      </NAlert>
    </div>
  </div>
</template>

<style scoped>
.picker {
  width: min(440px, 100%);
  margin: 0 auto;
  padding: 8vh 16px 16px;
}
.picker > :first-child {
  padding: 0 0 8px;
}
</style>
