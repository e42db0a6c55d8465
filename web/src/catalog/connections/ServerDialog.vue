<script setup lang="ts">
import { NInputNumber } from 'naive-ui'
import { reactive, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import FormDialog from '../parts/FormDialog.vue'
import TextField from '../parts/TextField.vue'
import KeyField from './KeyField.vue'

const { server } = defineProps<{ server?: Schemas['McpServer'] }>()
const emit = defineEmits<{ registered: [id: string] }>()
const [code, apiKey] = [ref(server?.code ?? ''), ref<string>()]
const draft = reactive({
  url: server?.url ?? '',
  description: server?.description ?? '',
  timeoutSeconds: server?.timeoutSeconds ?? 20,
})

async function save() {
  const body = { ...draft, apiKey: apiKey.value }
  if (server) {
    const params = { path: { server_id: server.id } }
    // A key is given for the address that the page showed.
    return api.PATCH('/api/ai/v1/mcp-servers/{server_id}', { params, body: edits(server, body, 'url') })
  }
  const { id } = await ask(api.POST('/api/ai/v1/mcp-servers', { body: { ...body, code: code.value, review: true } }))
  emit('registered', id)
}
</script>

<template>
  <FormDialog
    :title="server?.code ?? t('square.new')"
    :valid="code.trim() && draft.url.trim() && draft.timeoutSeconds"
    :save
  >
    <TextField v-if="!server" v-model="code" :label="t('catalog.code')" :hint="t('square.codeHint')" :max="48" />
    <TextField
      v-model="draft.url"
      :label="t('models.url')"
      :hint="t('square.urlHint')"
      placeholder="https://tools.example.org/mcp"
    />
    <KeyField v-model="apiKey" :stored="server?.hasKey" :moved="draft.url !== server?.url" />
    <div class="row">
      <TextField v-model="draft.description" class="grow" :label="t('catalog.description')" :max="2000" />
      <FormField :label="t('square.timeout')" :width="130">
        <NInputNumber v-model:value="draft.timeoutSeconds" :show-button="false" placeholder="" />
      </FormField>
    </div>
  </FormDialog>
</template>
