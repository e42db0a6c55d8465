<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { declared } from '@/shell/declared'
import NotFound from '@/shell/NotFound.vue'
import AnalysisView from './AnalysisView.vue'

const route = useRoute()
const analysis = computed(() => declared.value!.analyses.find(({ name }) => name === route.params.table))
</script>

<template>
  <AnalysisView v-if="analysis" :key="analysis.name" :analysis />
  <NotFound v-else />
</template>
