<script setup lang="ts">
import { ArrowDown, ArrowUp, ArrowUpToLine } from 'lucide-vue-next'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import IconButton from '@/components/IconButton.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

/** `position` counts from 1, among the `total` leads of the status that the list shows. */
const props = defineProps<{ id: string; position: number; total: number; status: Schemas['Lead']['status'] | null }>()
const [current, action] = [useCase(), useAction()]

async function move(position: number) {
  const [params, body] = [{ path: { lead_id: props.id } }, { caseId: current.id, position, status: props.status }]
  await action.run(() => api.POST('/insight/leads/{lead_id}/position', { params, body }))
  current.changed()
}
</script>

<template>
  <span v-if="total > 1">
    <IconButton :icon="ArrowUpToLine" :label="t('keep.first')" :disabled="position === 1" @click="move(1)" />
    <IconButton :icon="ArrowUp" :label="t('keep.up')" :disabled="position === 1" @click="move(position - 1)" />
    <IconButton :icon="ArrowDown" :label="t('keep.down')" :disabled="position === total" @click="move(position + 1)" />
  </span>
</template>
