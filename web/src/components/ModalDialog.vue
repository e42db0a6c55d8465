<script setup lang="ts">
import { NModal } from 'naive-ui'
import { onUnmounted, ref, useSlots } from 'vue'
import { useBackWarning } from './unsaved'

const { width = 520 } = defineProps<{ title: string; width?: number }>()
defineEmits<{ close: [] }>()
// Escape also cancels an input method's characters, and must not take what was typed with it.
const typed = ref(false)
// Only a dialog with buttons at its foot has anything left to save.
const slots = useSlots()
useBackWarning(() => typed.value && Boolean(slots.footer))
// Removed with v-if, the library's modal has no chance to give the focus back.
const opener = document.activeElement as HTMLElement | null
onUnmounted(() => opener?.focus({ preventScroll: true }))
</script>

<template>
  <NModal
    show
    preset="card"
    :title
    :aria-label="title"
    :mask-closable="false"
    :close-on-esc="!typed"
    :bordered="false"
    transform-origin="center"
    :style="{ width: `min(${width}px, 94vw)`, maxHeight: '92vh' }"
    :content-style="{ overflow: 'auto', minHeight: 0 }"
    :header-style="{ overflowWrap: 'anywhere' }"
    @input="typed = true"
    @update:show="$emit('close')"
  >
    <slot />
    <template v-if="$slots.footer" #footer>
      <div class="row wrap end"><slot name="footer" /></div>
    </template>
  </NModal>
</template>
