<script setup lang="ts">
import { ref } from 'vue'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { readToolOptions } from '../lists'
import LazySelect from '../parts/LazySelect.vue'
import DecisionView from './DecisionView.vue'
import { readSubjects } from './subjects'

/** With no `code`, the user chooses the tool. It asks again whenever `version` changes. */
const props = defineProps<{ code?: string; version?: unknown }>()
const [chosen, agentId] = [ref(props.code ?? null), ref<string | null>(null)]
const decision = useLoad(
  async () => {
    void props.version
    if (!chosen.value) return undefined
    const params = { path: { code: chosen.value }, query: { agentId: agentId.value ?? undefined } }
    return ask(api.GET('/api/ai/v1/tools/{code}/decision', { params }))
  },
  () => `${chosen.value} ${agentId.value}`,
)
</script>

<template>
  <div class="stack">
    <div class="row wrap">
      <LazySelect
        v-if="!code"
        v-model="chosen"
        :label="t('catalog.tool')"
        :width="380"
        :placeholder="t('policies.chooseTool')"
        :known="[]"
        :read="readToolOptions"
      />
      <LazySelect
        v-model="agentId"
        :label="t('catalog.agent')"
        :width="240"
        :placeholder="t('policies.noAgent')"
        :known="[]"
        :read="readSubjects"
      />
    </div>
    <LoadState v-if="chosen" v-slot="{ data }" :load="decision"><DecisionView :decision="data!" /></LoadState>
  </div>
</template>
