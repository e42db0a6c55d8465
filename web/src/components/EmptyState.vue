<script setup lang="ts">
import { SearchX } from 'lucide-vue-next'
import type { Component } from 'vue'

defineProps<{ title: string; hint?: string; icon?: Component }>()
</script>

<template>
  <div class="empty stack tight">
    <span class="badge"><component :is="icon ?? SearchX" :size="22" /></span>
    <h2>{{ title }}</h2>
    <p v-if="hint" class="muted">{{ hint }}</p>
    <div v-if="$slots.default" class="row wrap"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  align-items: center;
  padding: 48px 24px;
  text-align: center;
}
.badge {
  display: flex;
  margin-bottom: 4px;
  padding: 12px;
  border-radius: 50%;
  background: var(--tint);
  color: var(--accent);
}
p {
  max-width: 440px;
  overflow-wrap: anywhere;
}
.row {
  justify-content: center;
  gap: 12px;
  margin-top: 8px;
}
</style>
