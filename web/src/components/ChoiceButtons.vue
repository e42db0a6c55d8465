<script setup lang="ts" generic="T extends string">
import { NRadioButton, NRadioGroup } from 'naive-ui'
import { useId } from 'vue'

defineProps<{ options: { value: T; label: string }[]; label: string }>()
const value = defineModel<T>({ required: true })
const name = useId()
</script>

<template>
  <NRadioGroup v-model:value="value" :name role="radiogroup" :aria-label="label">
    <NRadioButton v-for="option in options" :key="option.value" v-bind="option" />
  </NRadioGroup>
</template>
