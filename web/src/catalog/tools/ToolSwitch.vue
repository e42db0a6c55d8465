<script setup lang="ts">
import { api } from '@/api/client'
import { t } from '@/i18n'
import { isAdmin } from '../lists'
import StoredSwitch from '../parts/StoredSwitch.vue'

const props = defineProps<{ tool: { code: string; enabled: boolean } }>()
const save = (enabled: boolean) =>
  api.PATCH('/api/ai/v1/tools/{code}', { params: { path: { code: props.tool.code } }, body: { enabled } })
</script>

<template>
  <StoredSwitch
    :value="tool.enabled"
    :label="t('catalog.enable', { name: tool.code })"
    :disabled="!isAdmin"
    :save
    :done="(on) => t(on ? 'tools.turnedOn' : 'tools.turnedOff', { code: tool.code })"
  />
</template>
