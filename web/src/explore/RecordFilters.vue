<script lang="ts">
const none = null as string | null
/** For `useQuery`, beside the bounds that suit the page's records. */
export const NARROWING = { hours: [] as string[], text: none }
export const AMOUNTS = { minAmount: none, maxAmount: none }
export const DURATIONS = { minDuration: none, maxDuration: none }
export const PLACES = { places: [] as string[] }
const NAMES = Object.keys({ ...AMOUNTS, ...DURATIONS, ...PLACES, ...NARROWING })
</script>

<script setup lang="ts">
import { computed } from 'vue'
import { declared } from '@/shell/declared'
import QuestionFilter from './QuestionFilter.vue'

/** The filters on single records that both `query` and the analysis `of` have. It writes to `query`. */
const props = defineProps<{ query: object; of: string }>()
const values = computed(() => props.query as Record<string, string | string[] | null>)
const filters = computed(() => {
  const all = declared.value!.analyses.find(({ name }) => name === props.of)!.filters
  return NAMES.filter((name) => name in props.query).flatMap((name) => all.filter((one) => one.name === name))
})
</script>

<template>
  <QuestionFilter v-for="filter in filters" :key="filter.name" v-model="values[filter.name]" :filter among="" />
</template>
