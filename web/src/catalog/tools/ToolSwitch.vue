<script setup lang="ts">
import { api, ask } from '@/api/client'
import { t } from '@/i18n'
import { isAdmin } from '../lists'
import StoredSwitch from '../parts/StoredSwitch.vue'
import type { Tool } from './schema'

const props = defineProps<{ tool: { code: string; enabled: boolean } }>()
const save = (enabled: boolean) =>
  ask(api.PATCH('/api/ai/v1/tools/{code}', { params: { path: { code: props.tool.code } }, body: { enabled } }))

function done({ code, enabled, obstacle }: Tool) {
  if (!enabled) return t('tools.turnedOff', { code })
  return obstacle ? t(`tools.stillOff.${obstacle}`, { code }) : t('tools.turnedOn', { code })
}
</script>

<template>
  <StoredSwitch
    :value="tool.enabled"
    :label="t('catalog.enable', { name: tool.code })"
    :disabled="!isAdmin"
    :save
    :done
  />
</template>
