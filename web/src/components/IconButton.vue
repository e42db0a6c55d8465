<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { Component } from 'vue'

defineProps<{ icon: Component; label: string; active?: boolean }>()
</script>

<template>
  <NButton
    quaternary
    size="small"
    :type="active ? 'primary' : 'default'"
    :aria-label="label"
    :title="label"
    style="padding: 0 6px"
  >
    <template #icon><component :is="icon" :size="16" :fill="active ? 'currentColor' : 'none'" /></template>
  </NButton>
</template>
