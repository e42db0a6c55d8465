<script setup lang="ts">
import { useCaseIfAny } from '@/shell/state'

defineProps<{ handle: string }>()
const current = useCaseIfAny()
</script>

<template>
  <button v-if="current && handle !== '[N0]'" type="button" class="link quiet" @click="current.showParty(handle)">
    <slot />
  </button>
  <span v-else><slot /></span>
</template>
