<script setup lang="ts">
import { computed } from 'vue'

/** A string is shown as it is: the log's JSON may be cut, and parsing would round its long numbers. */
const props = defineProps<{ value: unknown; label: string }>()
const text = computed(() => (typeof props.value === 'string' ? props.value : JSON.stringify(props.value, null, 2)))
</script>

<template>
  <pre class="small" tabindex="0" role="group" :aria-label="label">{{ text }}</pre>
</template>

<style scoped>
pre {
  max-height: 52vh;
  margin: 0;
  padding: 10px 12px;
  overflow: auto;
  border-radius: 6px;
  background: var(--wash);
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
