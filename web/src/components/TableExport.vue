<script setup lang="ts">
import { api, ask, type Schemas } from '@/api/client'
import { useCase } from '@/shell/state'
import ExportMenu from './ExportMenu.vue'

const props = defineProps<{
  table: Schemas['TableExport']['table']
  query: Record<string, unknown>
  disabled?: boolean
}>()
const { path } = useCase()

async function make(_: string, fullNumbers: boolean) {
  const body = { table: props.table, query: props.query, fullNumbers }
  return (await ask(api.POST('/cases/{case_id}/exports/table', { params: { path }, body }))).url
}
</script>

<template>
  <ExportMenu :formats="['Excel']" :make :disabled />
</template>
