<script setup lang="ts">
import { NButton, NDatePicker, NInput, NInputNumber } from 'naive-ui'
import { computed, reactive } from 'vue'
import { api, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import { useAction } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

/** Without an event, it adds one. */
const { event } = defineProps<{ event?: Schemas['Event'] }>()
const emit = defineEmits<{ close: [] }>()
const [current, action] = [useCase(), useAction()]
const draft = reactive({
  day: event?.day as string,
  label: event?.label ?? '',
  daysBefore: event?.daysBefore ?? 7,
  daysAfter: event?.daysAfter ?? 3,
})
const valid = computed(() => draft.day && draft.label.trim() && draft.daysBefore !== null && draft.daysAfter !== null)

const send = () =>
  event
    ? api.PATCH('/cases/{case_id}/events/{event_id}', {
        params: { path: { ...current.path, event_id: event.id } },
        body: edits(event, draft),
      })
    : api.POST('/cases/{case_id}/events', { params: { path: current.path }, body: draft })

async function save() {
  const saved = await action.run<unknown>(send)
  // Also after a refusal, so that the list shows what a colleague has changed.
  current.changed()
  if (saved) emit('close')
}
</script>

<template>
  <ModalDialog :title="t(event ? 'events.editing' : 'events.add')" @close="emit('close')">
    <form id="event" class="stack" @submit.prevent="save">
      <FormField :label="t('events.label')">
        <NInput v-model:value="draft.label" :maxlength="500" :placeholder="t('events.example')" />
      </FormField>
      <div class="row wrap">
        <FormField :label="t('events.day')" :width="170">
          <NDatePicker
            v-model:formatted-value="draft.day"
            value-format="yyyy-MM-dd"
            placeholder="2024-01-31"
            :actions="null"
          />
        </FormField>
        <FormField :label="t('events.before')" :width="120">
          <NInputNumber v-model:value="draft.daysBefore" :min="0" :max="365" :precision="0" placeholder="" />
        </FormField>
        <FormField :label="t('events.after')" :width="120">
          <NInputNumber v-model:value="draft.daysAfter" :min="0" :max="365" :precision="0" placeholder="" />
        </FormField>
      </div>
    </form>
    <template #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" attr-type="submit" form="event" :disabled="!valid" :loading="action.busy">
        {{ t('common.save') }}
      </NButton>
    </template>
  </ModalDialog>
</template>
