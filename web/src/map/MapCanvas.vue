<script setup lang="ts">
import * as L from 'leaflet'
// As text, since every other stylesheet is joined into the one that all pages load.
import styles from 'leaflet/dist/leaflet.css?inline'
import { Maximize, Minus, Plus } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { onBeforeUnmount, onMounted, ref, watch } from 'vue'
import { config } from '@/api/config'
import { t } from '@/i18n'
import type { Drawing, Mark } from './marks'

const props = defineProps<{ drawing: Drawing }>()
const emit = defineEmits<{ open: [mark: Mark] }>()
const element = ref<HTMLElement>()
const tilesFailed = ref(false)
const drawn = L.featureGroup()
let map: L.Map
const resized = new ResizeObserver(() => map.invalidateSize())

// Leaflet takes a string for HTML, and addresses come from files.
const textIn = <T extends 'span' | 'button' | 'div'>(tag: T, textContent: string) =>
  Object.assign(document.createElement(tag), { textContent })

/** Marks that hide each other are offered as a list, so that each can still be opened. */
function choose(mark: Mark) {
  const here = map.latLngToLayerPoint(mark.at)
  const stacked = props.drawing.marks.filter((one) => map.latLngToLayerPoint(one.at).distanceTo(here) <= mark.size / 2)
  if (stacked.length === 1) return emit('open', mark)
  const list = Object.assign(textIn('div', t('map.several')), { className: 'stacked' })
  for (const one of stacked)
    list.append(Object.assign(textIn('button', one.title), { className: 'link', onclick: () => emit('open', one) }))
  map.openPopup(list, mark.at, { maxHeight: 220, maxWidth: 420, closeButton: false })
}

function add(mark: Mark) {
  const dot = textIn('span', mark.step ?? '')
  dot.style.background = mark.colour
  dot.classList.toggle('step', Boolean(mark.step))
  const icon = L.divIcon({ html: dot, className: 'mark', iconSize: [mark.size, mark.size] })
  // Smaller marks lie on larger ones.
  const marker = L.marker(mark.at, { icon, zIndexOffset: -100 * mark.size })
    .on('click', () => choose(mark))
    .on('keypress', ({ originalEvent }) => originalEvent.key === 'Enter' && choose(mark))
    .bindTooltip(() => textIn('span', mark.title), { direction: 'top', offset: [0, -mark.size / 2] })
    .addTo(drawn)
  marker.getElement()!.setAttribute('aria-label', mark.title)
}

function fit() {
  const bounds = L.latLngBounds(props.drawing.marks.map((mark) => mark.at))
  map.fitBounds(bounds, { padding: [48, 48], maxZoom: 15, animate: false })
}

function draw() {
  drawn.clearLayers()
  map.closePopup()
  fit()
  for (const { colour, points } of props.drawing.lines)
    L.polyline(points, { color: colour, weight: 2, dashArray: '4 6', interactive: false }).addTo(drawn)
  props.drawing.marks.forEach(add)
}

onMounted(() => {
  // A zoom that is still animating when the page is left makes Leaflet throw.
  const options = { attributionControl: false, zoomControl: false, zoomAnimation: false, minZoom: 2, maxZoom: 18 }
  map = L.map(element.value!, options)
  if (config.tiles)
    L.tileLayer(config.tiles)
      .on('loading', () => (tilesFailed.value = false))
      .on('tileerror', () => (tilesFailed.value = true))
      .addTo(map)
  L.control.scale({ imperial: false, maxWidth: 160 }).addTo(map)
  drawn.addTo(map)
  draw()
  resized.observe(element.value!)
})
watch(() => props.drawing, draw)
onBeforeUnmount(() => {
  resized.disconnect()
  map.remove()
})
</script>

<template>
  <div class="frame">
    <component :is="'style'">{{ styles }}</component>
    <div ref="element" class="map" role="group" :aria-label="t('map.title')" />
    <div class="controls" data-repeatable>
      <NButton size="small" :aria-label="t('map.zoomIn')" @click="map.zoomIn()"><Plus :size="16" /></NButton>
      <NButton size="small" :aria-label="t('map.zoomOut')" @click="map.zoomOut()"><Minus :size="16" /></NButton>
      <NButton size="small" :aria-label="t('map.fit')" @click="fit"><Maximize :size="16" /></NButton>
    </div>
    <p v-if="tilesFailed" class="failed" role="status">{{ t('map.noTiles') }}</p>
  </div>
</template>

<style scoped>
.frame {
  position: relative;
  isolation: isolate;
}
.map {
  height: min(56vh, 520px);
  min-height: 300px;
  background: var(--wash);
  font: inherit;
  z-index: 0;
}
.controls,
.failed {
  position: absolute;
  top: 10px;
  margin: 0;
  background: white;
}
.controls {
  left: 10px;
  display: grid;
}
.failed {
  right: 10px;
  padding: 4px 8px;
  color: var(--muted);
}
:deep(.mark span) {
  display: grid;
  place-items: center;
  height: 100%;
  box-sizing: border-box;
  border: 1.5px solid white;
  border-radius: 50%;
  color: white;
  font-size: 12px;
  font-weight: 600;
  opacity: 0.75;
}
:deep(.mark .step) {
  width: max-content;
  min-width: 100%;
  padding: 0 4px;
  border-radius: 12px;
  opacity: 1;
}
:deep(.stacked) {
  display: grid;
  gap: 6px;
}
:deep(.stacked button) {
  text-align: left;
}
</style>
