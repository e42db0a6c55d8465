<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import { t } from '@/i18n'
import JsonText from '../parts/JsonText.vue'
import TextField from '../parts/TextField.vue'
import { useUnsavedWarning } from '@/components/unsaved'

const props = defineProps<{ persona: Schemas['Persona'] }>()
const [action, stored] = [useAction(), shallowRef(props.persona)]
const params = { path: { language: props.persona.language } }
const inUse = computed(() => stored.value.override ?? stored.value.original)
const text = ref(inUse.value)
const unsaved = computed(() => text.value.trim() !== inUse.value.trim())
useUnsavedWarning(() => unsaved.value)

/** Null restores the original. */
async function replace(text: string | null) {
  const body = { text, expected: { override: stored.value.override } }
  stored.value = await ask(api.PUT('/api/ai/v1/personas/{language}', { params, body }))
}

const save = () => action.run(() => replace(text.value), t('persona.saved'))
const restore = () =>
  action.confirm(t('catalog.restore'), t('catalog.restoreWarning'), async () => {
    await replace(null)
    text.value = inUse.value
  })
</script>

<template>
  <section class="card" :aria-label="t(`persona.${persona.language}`)">
    <div class="card-head">
      <h2>{{ t(`persona.${persona.language}`) }}</h2>
      <span class="chip" :class="{ RUNNING: stored.override }">
        {{ t(stored.override ? 'tools.edited' : 'persona.original') }}
      </span>
      <span class="grow" />
      <NButton v-if="stored.override" size="small" @click="restore">{{ t('catalog.restore') }}</NButton>
      <NButton size="small" type="primary" :disabled="!unsaved || !text.trim()" :loading="action.busy" @click="save">
        {{ t('common.save') }}
      </NButton>
    </div>
    <div class="pad stack">
      <TextField v-model="text" :label="t('agents.prompt')" :rows="5" />
      <details v-if="stored.override">
        <summary class="muted small">{{ t('persona.original') }}</summary>
        <JsonText :value="stored.original" :label="t('persona.original')" />
      </details>
    </div>
  </section>
</template>
