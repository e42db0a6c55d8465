<script setup lang="ts">
import { t } from '@/i18n'

const props = defineProps<{ min: number; max: number }>()
const width = defineModel<number>({ required: true })
const resize = (to: number) => (width.value = Math.round(Math.min(props.max, Math.max(props.min, to))))
const grab = (event: PointerEvent) => (event.target as Element).setPointerCapture(event.pointerId)
const drag = (event: PointerEvent) =>
  (event.target as Element).hasPointerCapture(event.pointerId) && resize(innerWidth - event.clientX)
</script>

<template>
  <div
    role="separator"
    tabindex="0"
    aria-orientation="vertical"
    :aria-label="t('drawer.resize')"
    :aria-valuenow="width"
    :aria-valuemin="min"
    :aria-valuemax="max"
    @pointerdown.prevent="grab"
    @pointermove="drag"
    @keydown.left="resize(width + 40)"
    @keydown.right="resize(width - 40)"
  />
</template>

<style scoped>
div {
  position: absolute;
  inset: 0 auto 0 -3px;
  z-index: 2;
  width: 6px;
  cursor: col-resize;
  touch-action: none;
}
div:hover,
div:focus-visible {
  background: var(--accent);
  opacity: 0.5;
}
</style>
