<script setup lang="ts">
import { NAlert, NCheckbox, NInputNumber, NSelect } from 'naive-ui'
import { computed, reactive, ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import FormDialog from '../parts/FormDialog.vue'
import TextField from '../parts/TextField.vue'
import KeyField from './KeyField.vue'

const { card } = defineProps<{ card?: Schemas['ModelCard'] }>()
const FIELDS = ['max_tokens', 'max_completion_tokens'].map((value) => ({ value, label: value }))
const draft = reactive({
  name: card?.name ?? '',
  baseUrl: card?.baseUrl ?? '',
  model: card?.model ?? '',
  window: card?.window ?? 32768,
  maxOutputTokens: card?.maxOutputTokens ?? null,
  maxTokensField: card?.maxTokensField ?? 'max_tokens',
  replayReasoning: card?.replayReasoning ?? false,
  readsText: card?.readsText ?? false,
  idleSeconds: card?.idleSeconds ?? 120,
  isDefault: card?.isDefault ?? false,
})
const apiKey = ref<string>()
const extraText = ref(Object.keys(card?.extraBody ?? {}).length ? JSON.stringify(card?.extraBody) : '')
/** Undefined while the text is no JSON object. */
const extraBody = computed<Record<string, unknown> | undefined>(() => {
  try {
    const parsed = JSON.parse(extraText.value.trim() || '{}')
    return parsed && typeof parsed === 'object' && !Array.isArray(parsed) ? parsed : undefined
  } catch {
    return undefined
  }
})
const isFilled = computed(() => draft.name.trim() && draft.baseUrl.trim() && draft.model.trim())

function save() {
  const body = { ...draft, apiKey: apiKey.value, extraBody: extraBody.value ?? {} }
  if (!card) return api.POST('/api/ai/v1/model-cards', { body })
  const params = { path: { card_id: card.id } }
  // A key and the leave to read text are given for the address that the page showed, and the other way round.
  return api.PATCH('/api/ai/v1/model-cards/{card_id}', { params, body: edits(card, body, 'baseUrl', 'readsText') })
}
</script>

<template>
  <FormDialog
    :title="card?.name ?? t('models.new')"
    :width="600"
    :valid="isFilled && draft.window && draft.idleSeconds && extraBody"
    :save
  >
    <div class="row">
      <TextField v-model="draft.name" class="grow" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.model" class="grow" :label="t('models.model')" :max="128" />
    </div>
    <TextField
      v-model="draft.baseUrl"
      :label="t('models.url')"
      :hint="t('models.urlHint')"
      placeholder="https://models.example.org/v1"
    />
    <KeyField v-model="apiKey" :stored="card?.hasKey" :moved="draft.baseUrl !== card?.baseUrl" />
    <div class="row">
      <FormField class="grow" :label="t('models.window')">
        <NInputNumber v-model:value="draft.window" :precision="0" :show-button="false" placeholder="" />
      </FormField>
      <FormField class="grow" :label="t('models.output')">
        <NInputNumber
          v-model:value="draft.maxOutputTokens"
          :precision="0"
          :show-button="false"
          :placeholder="String(card?.maxOutputTokens ?? t('models.automatic'))"
        />
      </FormField>
    </div>
    <div class="row">
      <FormField class="grow" :label="t('models.tokensField')">
        <NSelect v-model:value="draft.maxTokensField" :options="FIELDS" />
      </FormField>
      <FormField class="grow" :label="t('models.idle')">
        <NInputNumber v-model:value="draft.idleSeconds" :show-button="false" placeholder="" />
      </FormField>
    </div>
    <TextField
      v-model="extraText"
      :label="t('models.extra')"
      :hint="t(extraBody ? 'models.extraHint' : 'models.extraInvalid')"
      :rows="1"
      placeholder='{"temperature": 0.2}'
    />
    <NCheckbox v-model:checked="draft.replayReasoning">{{ t('models.replay') }}</NCheckbox>
    <NCheckbox v-model:checked="draft.isDefault">{{ t('models.makeDefault') }}</NCheckbox>
    <NAlert v-if="card?.isDefault && !draft.isDefault" type="warning" :bordered="false">
      {{ t('models.noDefault') }}
    </NAlert>
    <div>
      <NCheckbox v-model:checked="draft.readsText">{{ t('models.readsText') }}</NCheckbox>
      <div class="muted small">{{ t('models.readsTextHint') }}</div>
    </div>
  </FormDialog>
</template>
