<script setup lang="ts">
import { NInput } from 'naive-ui'
import FormField from '@/components/FormField.vue'

/** With `rows` it takes several lines. */
defineProps<{ label: string; hint?: string; rows?: number; max?: number; placeholder?: string }>()
const value = defineModel<string | null>({ required: true })
</script>

<template>
  <FormField :label :hint>
    <NInput
      v-model:value="value"
      :type="rows ? 'textarea' : 'text'"
      :autosize="rows ? { minRows: rows, maxRows: 18 } : false"
      :maxlength="max"
      :placeholder="placeholder ?? ''"
    />
  </FormField>
</template>
