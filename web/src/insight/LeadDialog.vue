<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { ref } from 'vue'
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
  save: (decision: { status: Status; note: string }) => Promise<unknown>
}>()
const emit = defineEmits<{ close: [] }>()
const [action, chosen, note] = [useAction(), ref(props.status ?? 'pursue'), ref('')]

async function submit() {
  if (await action.run(() => props.save({ status: chosen.value, note: note.value }), t('common.saved'))) emit('close')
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
    </div>
    <template #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :loading="action.busy" @click="submit">{{ t('common.save') }}</NButton>
    </template>
  </ModalDialog>
</template>
