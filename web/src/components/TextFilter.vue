<script setup lang="ts">
import { NInput } from 'naive-ui'
import { onUnmounted, ref, watch } from 'vue'

defineProps<{ placeholder: string }>()
const value = defineModel<string | null>({ required: true })
const typed = ref(value.value ?? '')
let timer = 0

function apply() {
  clearTimeout(timer)
  if (typed.value.trim() !== (value.value ?? '')) value.value = typed.value.trim() || null
}

function type(text: string) {
  typed.value = text
  clearTimeout(timer)
  timer = setTimeout(apply, 350)
}
watch(value, (text) => (text ?? '') !== typed.value.trim() && (typed.value = text ?? ''))
onUnmounted(() => clearTimeout(timer))
</script>

<template>
  <NInput :value="typed" :placeholder :maxlength="128" clearable @update:value="type" @keydown.enter="apply" />
</template>
