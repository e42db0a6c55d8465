<script setup lang="ts">
import { BarChart, LineChart, PieChart } from 'echarts/charts'
import { GridComponent, LegendComponent, TooltipComponent } from 'echarts/components'
import { type ECharts, type EChartsCoreOption, init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { onBeforeUnmount, onMounted, ref, watch } from 'vue'
import { FONT, PALETTE } from '@/theme'

use([BarChart, LineChart, PieChart, GridComponent, LegendComponent, TooltipComponent, SVGRenderer])

const props = defineProps<{ option: EChartsCoreOption; label: string; height: number }>()
const root = ref<HTMLElement>()
const sizes = new ResizeObserver(() => chart.resize())
let chart: ECharts

// Tooltips are drawn, not written as HTML, as they hold names from imported files.
const common = {
  color: PALETTE,
  animation: false,
  textStyle: { fontFamily: FONT },
  tooltip: { renderMode: 'richText', confine: true },
}
const draw = () => chart.setOption({ ...common, ...props.option }, true)

onMounted(() => {
  chart = init(root.value!, null, { renderer: 'svg' })
  sizes.observe(root.value!)
  draw()
})
watch(() => props.option, draw)
onBeforeUnmount(() => {
  sizes.disconnect()
  chart.dispose()
})
</script>

<template>
  <div ref="root" role="img" :aria-label="label" :style="{ height: `${height}px`, overflow: 'hidden' }" />
</template>
