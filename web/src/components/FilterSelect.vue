<script setup lang="ts" generic="T extends string | null | string[]">
import { NSelect } from 'naive-ui'
import { t } from '@/i18n'
import FormField from './FormField.vue'

/** A filter that may be left empty. It takes several choices if its value is a list. */
defineProps<{ label: string; options: { value: string; label: string }[]; placeholder?: string }>()
const value = defineModel<T>({ required: true })
</script>

<template>
  <FormField :label>
    <NSelect
      v-model:value="value"
      clearable
      :multiple="Array.isArray(value)"
      :max-tag-count="1"
      :options
      :placeholder="placeholder ?? t('common.all')"
    />
  </FormField>
</template>
