<script setup lang="ts">
import cytoscape, { type Core, type LayoutOptions } from 'cytoscape'
import fcose from 'cytoscape-fcose'
import { ImageDown, Maximize, ZoomIn, ZoomOut } from 'lucide-vue-next'
import { onBeforeUnmount, onMounted, ref, watch } from 'vue'
import { download } from '@/api/client'
import { t } from '@/i18n'
import { PALETTE } from '@/theme'
import IconButton from './IconButton.vue'
import { type Edge, type Node, pictureOf, type Positions, STYLE } from './network'

cytoscape.use(fcose)

/** A node with no position stays where it is, or is laid out if it is new. */
const props = defineProps<{ nodes: Node[]; edges: Edge[]; positions?: Positions; label: string; height: string }>()
const emit = defineEmits<{ node: [string]; edge: [string]; expand: [string]; moved: [before: Positions] }>()
const selected = defineModel<string[]>('selected', { default: () => [] })
const root = ref<HTMLElement>()
/** Among more lines than this, only the heaviest and those of the selection are labelled. */
const LABELLED = 70
const ARRANGEMENTS = {
  organic: {
    name: 'fcose',
    quality: 'proof',
    idealEdgeLength: 130,
    nodeRepulsion: 30_000,
    edgeElasticity: 0.1,
    nodeSeparation: 140,
    packComponents: false,
  },
  circle: {
    name: 'concentric',
    minNodeSpacing: 40,
    levelWidth: () => 1,
    concentric: (node: cytoscape.NodeSingular) => Number(node.data('look') === 'main'),
  },
  tree: { name: 'breadthfirst', spacingFactor: 1.1 },
}
export type Arrangement = keyof typeof ARRANGEMENTS
let chart: Core
let grabbed: Positions = {}

const placed = (): Positions => Object.fromEntries(chart.nodes().map((node) => [node.id(), { ...node.position() }]))
const zoom = (level: number) => chart.zoom({ level, renderedPosition: { x: chart.width() / 2, y: chart.height() / 2 } })

function fit() {
  chart.fit(undefined, 28)
  if (chart.zoom() > 1) zoom(1)
}

function lay(how: Arrangement, more = {}) {
  const common = { animate: false, fit: false, nodeDimensionsIncludeLabels: true }
  chart.layout({ ...ARRANGEMENTS[how], ...common, ...more } as LayoutOptions).run()
}

function arrange(how: Arrangement) {
  lay(how)
  // A screen is wider than it is high.
  const box = chart.nodes().boundingBox()
  if (how === 'organic') {
    const turned = box.h > box.w
    const stretch = Math.min(
      1.9,
      Math.max(1, chart.width() / chart.height() / (Math.max(box.w, box.h) / Math.min(box.w, box.h))),
    )
    chart.nodes().positions((node) => {
      const { x, y } = node.position()
      return turned ? { x: y * stretch, y: x } : { x: x * stretch, y }
    })
  }
  fit()
}

function highlight() {
  const chosen = chart.nodes().filter((node) => selected.value.includes(node.id()))
  chart.batch(() => {
    chart.elements().removeClass('near far')
    chosen.connectedEdges().addClass('near')
    if (chosen.length) chart.elements().not(chosen.closedNeighborhood()).addClass('far')
    chart.nodes().not(chosen).unselect()
    chosen.select()
  })
}

function draw() {
  const before = placed()
  const known = { ...before, ...props.positions }
  const labelled = new Set([...props.edges].sort((a, b) => b.weight - a.weight).slice(0, LABELLED))
  chart.elements().remove()
  chart.add([
    ...props.nodes.map((node) => ({
      data: { id: node.id, label: node.label, look: node.look, picture: pictureOf(node) },
      position: { ...(known[node.id] ?? { x: 0, y: 0 }) },
    })),
    ...props.edges.map((edge) => ({
      data: { ...edge, colour: edge.colour ?? PALETTE[4] },
      classes: labelled.has(edge) ? '' : 'crowded',
      selectable: false,
    })),
  ])
  const fixed = props.nodes.filter(({ id }) => known[id]).map(({ id }) => ({ nodeId: id, position: known[id] }))
  if (props.nodes.length && !fixed.length) arrange('organic')
  else if (fixed.length < props.nodes.length) lay('organic', { fixedNodeConstraint: fixed })
  if (props.nodes.some(({ id }) => !before[id])) fit()
  highlight()
}

onMounted(() => {
  chart = cytoscape({ container: root.value, style: STYLE, minZoom: 0.05, maxZoom: 3 })
  chart.on('tap', 'node', ({ target }) => emit('node', target.id()))
  chart.on('dbltap', 'node', ({ target }) => emit('expand', target.id()))
  chart.on('tap', 'edge', ({ target }) => emit('edge', target.id()))
  chart.on('grabon', () => (grabbed = placed()))
  chart.on('dragfreeon', () => emit('moved', grabbed))
  chart.on('tapselect tapunselect boxselect tap', () =>
    setTimeout(() => (selected.value = chart.nodes(':selected').map((node) => node.id()))),
  )
  chart.on(
    'mouseover mouseout',
    'node, edge',
    ({ type }) => (root.value!.style.cursor = type === 'mouseover' ? 'pointer' : ''),
  )
  draw()
})
watch(() => [props.nodes, props.edges, props.positions], draw, { flush: 'post' })
watch(selected, highlight)
onBeforeUnmount(() => chart.destroy())

function image() {
  const { w, h } = chart.elements().boundingBox()
  return chart.png({ full: true, bg: '#fff', scale: Math.min(2, 6000 / Math.max(w, h)) })
}
const nameOf = (id: string) => props.nodes.find((node) => node.id === id)?.label
defineExpose({ placed, arrange, fit, image })
</script>

<template>
  <div class="network" role="group" :aria-label="label" :style="{ height }">
    <div ref="root" class="canvas" />
    <div class="card tools" data-repeatable>
      <IconButton :icon="ZoomIn" :label="t('drawing.zoomIn')" @click="zoom(chart.zoom() * 1.3)" />
      <IconButton :icon="ZoomOut" :label="t('drawing.zoomOut')" @click="zoom(chart.zoom() / 1.3)" />
      <IconButton :icon="Maximize" :label="t('drawing.fit')" @click="fit" />
      <IconButton :icon="ImageDown" :label="t('drawing.image')" @click="download(image(), `${label}.png`)" />
    </div>
    <slot />
    <!-- A canvas has nothing for a keyboard or a screen reader. -->
    <div class="keys">
      <button v-for="node in nodes" :key="node.id" @click="((selected = [node.id]), emit('node', node.id))">
        {{ node.label }}
      </button>
      <button v-for="edge in edges" :key="edge.id" @click="emit('edge', edge.id)">
        {{ nameOf(edge.source) }} {{ edge.arrow ? '→' : '–' }} {{ nameOf(edge.target) }}: {{ edge.label }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.network {
  position: relative;
  overflow: hidden;
}
.canvas {
  height: 100%;
}
.tools {
  position: absolute;
  top: 10px;
  right: 10px;
  display: flex;
  flex-direction: column;
  padding: 2px;
}
.keys button {
  position: absolute;
  bottom: 8px;
  left: 8px;
}
.keys button:not(:focus) {
  clip-path: inset(50%);
}
</style>
