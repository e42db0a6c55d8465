<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui'
import { shallowRef, watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import { count } from '@/components/format'
import { t } from '@/i18n'
import { isAdmin } from '../lists'
import RowActions from '../parts/RowActions.vue'
import StoredSwitch from '../parts/StoredSwitch.vue'

const props = defineProps<{ card: Schemas['ModelCard'] }>()
defineEmits<{ changed: []; edit: [] }>()
const [action, tested] = [useAction(), shallowRef<Schemas['ConnectionTest']>()]
const params = { path: { card_id: props.card.id } }
// A result belongs to the settings that were tested.
watch(
  () => props.card,
  () => (tested.value = undefined),
)

const test = () =>
  action.run(async () => {
    tested.value = undefined
    tested.value = await ask(api.POST('/api/ai/v1/model-cards/{card_id}/test', { params }))
  })
</script>

<template>
  <section class="card" :aria-label="card.name">
    <div class="card-head">
      <StoredSwitch
        :value="card.enabled"
        :label="t('catalog.enable', { name: card.name })"
        :disabled="!isAdmin"
        :save="(enabled) => api.PATCH('/api/ai/v1/model-cards/{card_id}', { params, body: { enabled } })"
        @settled="$emit('changed')"
      />
      <h2 style="overflow-wrap: anywhere">{{ card.name }}</h2>
      <span v-if="card.isDefault" class="chip RUNNING">{{ t('models.default') }}</span>
      <span class="grow" />
      <template v-if="isAdmin">
        <NButton size="small" :loading="action.busy" @click="test">{{ t('models.test') }}</NButton>
        <RowActions
          :name="card.name"
          :warning="t('models.deleteWarning')"
          :remove="() => api.DELETE('/api/ai/v1/model-cards/{card_id}', { params })"
          @edit="$emit('edit')"
          @removed="$emit('changed')"
        />
      </template>
    </div>
    <div class="pad stack">
      <dl class="facts">
        <dt>{{ t('models.model') }}</dt>
        <dd>{{ card.model }}</dd>
        <template v-if="card.baseUrl">
          <dt>{{ t('models.url') }}</dt>
          <dd>{{ card.baseUrl }}</dd>
          <dt>{{ t('models.key') }}</dt>
          <dd>{{ t(card.hasKey ? 'models.keyStored' : 'catalog.none') }}</dd>
        </template>
        <dt>{{ t('models.window') }}</dt>
        <dd>{{ count(card.window) }}</dd>
        <dt>{{ t('models.output') }}</dt>
        <dd>{{ count(card.maxOutputTokens) }}</dd>
        <dt>{{ t('models.text') }}</dt>
        <dd>{{ t(card.readsText ? 'models.textSent' : 'models.textKept') }}</dd>
      </dl>
      <NAlert
        v-if="tested"
        :type="tested.code === 'OK' ? 'success' : tested.ok ? 'warning' : 'error'"
        :bordered="false"
      >
        {{ t(tested.ok ? 'models.answered' : 'models.failed', { n: count(tested.millis), why: tested.message }) }}
      </NAlert>
    </div>
  </section>
</template>
