<script setup lang="ts">
import AnalysisView from '@/explore/AnalysisView.vue'
import { declared } from '@/shell/declared'
import FlowDiagram from './FlowDiagram.vue'

const analysis = declared.value!.analyses.find(({ name }) => name === 'transfers/trace')!
</script>

<template>
  <AnalysisView v-slot="{ query }" :analysis><FlowDiagram :query /></AnalysisView>
</template>
