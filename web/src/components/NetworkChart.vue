<script setup lang="ts">
import { forceLink, forceManyBody, forceSimulation, forceX, forceY, type SimulationNodeDatum } from 'd3-force'
import { computed } from 'vue'
import { useCaseIfAny } from '@/shell/state'
import type { Source } from '@/api/client'
import { PALETTE } from '@/theme'
import ChartCanvas from './ChartCanvas.vue'

export interface Node {
  handle: string
  label: string
  main?: boolean
}
export interface Edge {
  source: string
  target: string
  weight: number
  label: string
  colour?: string
  records?: Source | null
}

const props = defineProps<{ nodes: Node[]; edges: Edge[]; label: string; height: number }>()
const current = useCaseIfAny()

// The chart's own force layout runs over its edges. Given positions, it fits them in.
function laidOut() {
  const places: (SimulationNodeDatum & { id: string })[] = props.nodes.map(({ handle }) => ({ id: handle }))
  const links = props.edges.map(({ source, target }) => ({ source, target }))
  forceSimulation(places)
    .force(
      'links',
      forceLink<(typeof places)[0], (typeof links)[0]>(links)
        .id(({ id }) => id)
        .distance(80),
    )
    .force('apart', forceManyBody().strength(-320))
    .force('x', forceX().strength(0.08))
    .force('y', forceY().strength(0.14))
    .stop()
    .tick(300)
  return places
}

const option = computed(() => {
  const heaviest = Math.max(1, ...props.edges.map((edge) => edge.weight))
  const nodeLabel = ({ dataIndex }: { dataIndex: number }) => props.nodes[dataIndex].label
  const places = laidOut()
  return {
    series: {
      type: 'graph',
      layout: 'none',
      roam: true,
      draggable: true,
      preserveAspect: true,
      left: 50,
      right: 50,
      top: 24,
      bottom: 36,
      autoCurveness: true,
      label: {
        show: true,
        position: 'bottom',
        fontSize: 11,
        color: '#1b2733',
        textBorderColor: '#fff',
        textBorderWidth: 3,
        formatter: nodeLabel,
      },
      labelLayout: { hideOverlap: true },
      emphasis: { focus: 'adjacency' },
      tooltip: {
        formatter: (at: { dataType: string; dataIndex: number }) =>
          at.dataType === 'edge' ? props.edges[at.dataIndex].label : nodeLabel(at),
      },
      data: props.nodes.map(({ handle, main }, at) => ({
        x: places[at].x,
        y: places[at].y,
        name: handle,
        symbolSize: main ? 22 : 11,
        itemStyle: { color: PALETTE[main ? 0 : 4] },
      })),
      links: props.edges.map(({ source, target, weight, colour }) => ({
        source,
        target,
        lineStyle: {
          width: 1.2 + 3.5 * Math.sqrt(Math.abs(weight) / heaviest),
          color: colour ?? PALETTE[4],
          opacity: 0.65,
        },
      })),
    },
  }
})

function open({ dataType, dataIndex }: { dataType?: string; dataIndex: number }) {
  if (dataType === 'node') return current?.showParty(props.nodes[dataIndex].handle)
  const { records, label } = props.edges[dataIndex]
  if (records) current?.showEvidence(records, label)
}
</script>

<template>
  <ChartCanvas :option :label :height @pick="open" />
</template>
