<script setup lang="ts">
import { NButton, NInput, NInputNumber } from 'naive-ui'
import { ref, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import { useAction } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import { isAdmin } from '../lists'
import TextField from '../parts/TextField.vue'
import ArgumentTable from './ArgumentTable.vue'
import { argumentsOf, reworded, type Tool } from './schema'

const props = defineProps<{ tool: Tool }>()
const emit = defineEmits<{ saved: [] }>()
const action = useAction()
const draftOf = ({ description, sort, inputSchema }: Tool) => ({ description, sort, all: argumentsOf(inputSchema) })
const draft = ref(draftOf(props.tool))
watch(
  () => props.tool,
  (tool) => (draft.value = draftOf(tool)),
)

async function change(wanted: Schemas['ToolChange']) {
  const body = edits(props.tool, wanted)
  await api.PATCH('/api/ai/v1/tools/{code}', { params: { path: { code: props.tool.code } }, body })
  emit('saved')
}

function save() {
  const [{ description, sort, all }, stored] = [draft.value, draftOf(props.tool)]
  const changed = all.filter((argument, at) => argument.description !== stored.all[at].description)
  const inputSchema = changed.length ? reworded(props.tool.inputSchema, changed) : undefined
  return action.run(() => change({ description, sort, inputSchema }), t('tools.saved'))
}
const restore = () =>
  action.confirm(t('catalog.restore'), t('catalog.restoreWarning'), () =>
    change({ description: null, inputSchema: null }),
  )
</script>

<template>
  <form v-if="isAdmin" class="stack" @submit.prevent="save">
    <TextField v-model="draft.description" :label="t('tools.description')" :hint="t('tools.wordingHint')" :rows="2" />
    <ArgumentTable v-slot="{ argument }" :of="draft.all">
      <NInput
        v-model:value="argument.description"
        type="textarea"
        size="small"
        placeholder=""
        :autosize="{ minRows: 1, maxRows: 6 }"
        :input-props="{ 'aria-label': argument.name }"
      />
    </ArgumentTable>
    <div class="row saving">
      <FormField :label="t('tools.sort')" :width="120">
        <NInputNumber v-model:value="draft.sort" :precision="0" placeholder="" />
      </FormField>
      <span class="grow" />
      <NButton v-if="tool.edited" @click="restore">{{ t('catalog.restore') }}</NButton>
      <NButton type="primary" attr-type="submit" :loading="action.busy">{{ t('common.save') }}</NButton>
    </div>
  </form>
  <div v-else class="stack">
    <p>{{ tool.description }}</p>
    <ArgumentTable :of="draft.all" />
  </div>
</template>

<style scoped>
.saving {
  position: sticky;
  bottom: 0;
  z-index: 2;
  align-items: flex-end;
  padding: 6px 0 4px;
  background: #fff;
}
</style>
