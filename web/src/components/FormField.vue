<script setup lang="ts">
import { onMounted, onUpdated, ref, useId } from 'vue'

defineProps<{ label: string; width?: number; hint?: string }>()
const id = useId()
const root = ref<HTMLElement>()

// The library's controls put attributes on a wrapper, which leaves the element that takes the focus unnamed.
function name() {
  for (const control of root.value!.querySelectorAll('input:not([type=radio]), textarea, [tabindex="0"]:not(button)'))
    control.setAttribute('aria-labelledby', id)
}
onMounted(name)
onUpdated(name)
</script>

<template>
  <div ref="root" class="field" :style="{ width: width && `${width}px` }">
    <span :id class="muted small">{{ label }}</span>
    <slot />
    <span v-if="hint" class="muted small">{{ hint }}</span>
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 2px;
  max-width: 100%;
}
</style>
