<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { ref } from 'vue'
import { api, ask } from '@/api/client'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { choices, t } from '@/i18n'
import { useCase } from '@/shell/state'
import { useEditing } from './editing'

const emit = defineEmits<{ close: [] }>()
const [current, { edit }] = [useCase(), useEditing()]
const [name, type] = [ref(''), ref<'person' | 'organisation'>('person')]

const add = () =>
  edit(async () => {
    const body = { name: name.value, organisation: type.value === 'organisation' }
    const added = await ask(api.POST('/cases/{case_id}/parties', { params: { path: current.path }, body }))
    emit('close')
    current.showParty(added.handle)
  })
</script>

<template>
  <ModalDialog :title="t('parties.add')" @close="emit('close')">
    <div class="stack">
      <p class="muted">{{ t('parties.addHint') }}</p>
      <FormField :label="t('parties.name')"><NInput v-model:value="name" :maxlength="128" placeholder="" /></FormField>
      <ChoiceButtons
        v-model="type"
        :label="t('signals.kind')"
        :options="choices('parties.type', ['person', 'organisation'])"
      />
    </div>
    <template #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :disabled="!name.trim()" @click="add">{{ t('common.save') }}</NButton>
    </template>
  </ModalDialog>
</template>
