<script setup lang="ts">
import { NButton } from 'naive-ui'
import { useId } from 'vue'
import { useAction } from '@/api/requests'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'

/** A refused save leaves the dialog open, with all that was typed. */
const props = defineProps<{ title: string; valid: unknown; save: () => Promise<unknown>; width?: number }>()
const emit = defineEmits<{ close: []; saved: [] }>()
const [action, id] = [useAction(), useId()]

async function submit() {
  if (!props.valid || !(await action.run(props.save, t('common.saved')))) return
  emit('saved')
  emit('close')
}
</script>

<template>
  <ModalDialog :title :width @close="emit('close')">
    <form :id class="stack" @submit.prevent="submit"><slot /></form>
    <template #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" attr-type="submit" :form="id" :disabled="!valid" :loading="action.busy">
        {{ t('common.save') }}
      </NButton>
    </template>
  </ModalDialog>
</template>
