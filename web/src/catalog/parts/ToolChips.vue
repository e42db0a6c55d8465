<script setup lang="ts">
import { toolName } from '../lists'

defineProps<{ codes: string[] }>()
</script>

<template>
  <div class="row wrap" style="gap: 4px">
    <span v-for="code in codes" :key="code" class="chip" :title="code">{{ toolName(code) }}</span>
    <span v-if="!codes.length" class="muted">–</span>
  </div>
</template>
