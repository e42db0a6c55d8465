<script setup lang="ts" generic="T extends string | null | string[]">
import { NSelect } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import { useAction } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import type { Option } from '../lists'

/** `known` names what is chosen. The other choices are read when the list opens, so showing it costs no request. */
const props = defineProps<{
  label: string
  known: Option[]
  read: () => Promise<Option[]>
  hint?: string
  placeholder?: string
}>()
const value = defineModel<T>({ required: true })
const [action, offered] = [useAction(), shallowRef<Option[]>([])]
const options = computed(() => [
  ...props.known.filter(({ value }) => !offered.value.some((option) => option.value === value)),
  ...offered.value,
])
const toggled = (open: boolean) => open && action.run(async () => (offered.value = await props.read()))
</script>

<template>
  <FormField :label :hint>
    <NSelect
      v-model:value="value"
      filterable
      :clearable="!Array.isArray(value)"
      :multiple="Array.isArray(value)"
      :options
      :consistent-menu-width="false"
      :loading="action.busy"
      :placeholder="placeholder ?? t('catalog.none')"
      @update:show="toggled"
    />
  </FormField>
</template>

<style scoped>
:deep(.n-tag) {
  height: 24px;
  font-size: 12px;
}
</style>
