<script setup lang="ts" generic="T">
import { NSwitch } from 'naive-ui'
import { useAction } from '@/api/requests'

/** Shows `value` and never its own guess. After `settled` the owner reads the stored state, whether or not it saved. */
const props = defineProps<{
  value: boolean
  label: string
  save: (on: boolean) => Promise<T>
  done?: (saved: T) => string
  disabled?: boolean
}>()
const emit = defineEmits<{ settled: [] }>()
const action = useAction()

async function flip(on: boolean) {
  await action.run(() => props.save(on), props.done)
  emit('settled')
}
</script>

<template>
  <NSwitch
    size="small"
    :value
    :disabled
    :loading="action.busy"
    :aria-label="label"
    :aria-disabled="disabled"
    @update:value="flip"
  />
</template>
