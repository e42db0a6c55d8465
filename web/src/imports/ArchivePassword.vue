<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { ref } from 'vue'
import { useAction } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import type { Imports, Receipt } from './imports'

const props = defineProps<{ receipt: Receipt; imports: Imports }>()
const [action, password] = [useAction(), ref('')]
const unlock = () =>
  action.run(() => props.imports.rerun(props.receipt.id, { password: password.value, preview: props.imports.preview }))
</script>

<template>
  <form class="row" style="align-items: end" @submit.prevent="unlock">
    <FormField :label="t('imports.password')">
      <NInput v-model:value="password" type="password" placeholder="" :input-props="{ autocomplete: 'off' }" />
    </FormField>
    <NButton type="primary" attr-type="submit" :disabled="!password" :loading="action.busy">
      {{ t('imports.unlock') }}
    </NButton>
  </form>
</template>
