<script setup lang="ts">
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import JsonText from '../parts/JsonText.vue'
import ToolChips from '../parts/ToolChips.vue'

type Definition = Record<string, unknown>
const props = defineProps<{ hint: string; read: () => Promise<Definition[]> }>()
const pool = useLoad(props.read)
const codeOf = (definition: Definition) => (definition.function as { name: string }).name
</script>

<template>
  <ModalDialog :title="t('tools.pool')" :width="760">
    <LoadState v-slot="{ data }" class="stack" :load="pool">
      <p class="muted">{{ t('tools.count', { n: data.length }) }} · {{ hint }}</p>
      <ToolChips :codes="data.map(codeOf)" />
      <JsonText :value="data" :label="t('tools.tab.definition')" />
    </LoadState>
  </ModalDialog>
</template>
