<script setup lang="ts">
import { NButton, NCheckbox, NInput } from 'naive-ui'
import { ref, watch } from 'vue'
import type { Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { choices, t } from '@/i18n'

type Status = Schemas['Lead']['status']
const props = defineProps<{
  title: string
  status?: Status
  mayKeepAnew?: boolean
  save: (decision: Schemas['LeadChange'] & { anew?: boolean }) => Promise<unknown>
}>()
const emit = defineEmits<{ close: [] }>()
const [action, chosen, note] = [useAction(), ref(props.status ?? 'pursue'), ref('')]
const anew = ref(false)
watch(
  () => props.status,
  (status) => (chosen.value = status ?? 'pursue'),
)

/** A status is sent only if it was changed here, and with the one that this page showed. */
async function submit() {
  const decision = {
    note: note.value,
    ...(chosen.value !== props.status && { status: chosen.value, expected: { status: props.status ?? null } }),
    ...(anew.value && { anew: true }),
  }
  if (await action.run(() => props.save(decision), t('common.saved'))) emit('close')
}
</script>

<template>
  <ModalDialog :title="t(status ? 'lead.update' : 'lead.keep')" @close="emit('close')">
    <div class="stack">
      <p>{{ title }}</p>
      <FormField :label="t('lead.status')" :hint="t(`lead.${chosen}Hint`)">
        <ChoiceButtons
          v-model="chosen"
          :label="t('lead.status')"
          :options="choices('lead', ['pursue', 'explained', 'dismissed'])"
        />
      </FormField>
      <FormField :label="t('lead.note')">
        <NInput v-model:value="note" type="textarea" :maxlength="4000" :placeholder="t('lead.noteHint')" />
      </FormField>
      <NCheckbox v-if="mayKeepAnew" v-model:checked="anew">{{ t('lead.anew') }}</NCheckbox>
    </div>
    <template #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :loading="action.busy" @click="submit">{{ t('common.save') }}</NButton>
    </template>
  </ModalDialog>
</template>
