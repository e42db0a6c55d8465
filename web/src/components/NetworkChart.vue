<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import { useCaseIfAny } from '@/shell/state'
import type { Source } from '@/api/client'
import { PALETTE } from '@/theme'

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

const ChartCanvas = defineAsyncComponent(() => import('./ChartCanvas.vue'))
const props = defineProps<{ nodes: Node[]; edges: Edge[]; label: string; height: number }>()
const current = useCaseIfAny()

const option = computed(() => {
  const heaviest = Math.max(1, ...props.edges.map((edge) => edge.weight))
  const nodeLabel = ({ dataIndex }: { dataIndex: number }) => props.nodes[dataIndex].label
  const reach = props.height / Math.sqrt(props.nodes.length + 4)
  return {
    series: {
      type: 'graph',
      layout: 'force',
      roam: 'move',
      draggable: true,
      force: {
        initLayout: 'circular',
        layoutAnimation: false,
        repulsion: reach * 4,
        edgeLength: reach * 1.1,
        gravity: 0.15,
      },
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
      data: props.nodes.map(({ handle, main }) => ({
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
  <div :style="{ height: `${height}px` }"><ChartCanvas :option :label :height @pick="open" /></div>
</template>
