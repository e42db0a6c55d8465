<script setup lang="ts">
import { api, ask } from '@/api/client'
import ExportMenu from '@/components/ExportMenu.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

const props = defineProps<{ messageId?: string; leadIds?: string[]; whole?: boolean }>()
const { id: caseId } = useCase()

async function make(format: string, fullNumbers: boolean) {
  const files = await ask(api.POST('/insight/exports', { body: { caseId, ...props, fullNumbers } }))
  return format === 'Word' ? files.docxUrl : files.xlsxUrl
}
</script>

<template>
  <ExportMenu :formats="['Word', 'Excel']" :make :label="whole ? t('lead.caseReport') : undefined" />
</template>
