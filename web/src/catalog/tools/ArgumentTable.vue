<script setup lang="ts">
import DataTable from '@/components/DataTable.vue'
import { t } from '@/i18n'
import type { argumentsOf } from './schema'

defineProps<{ of: ReturnType<typeof argumentsOf> }>()
</script>

<template>
  <DataTable
    v-if="of.length"
    :rows="of"
    :row-key="(argument) => argument.name"
    :columns="[
      { name: 'name', label: t('tools.argument'), class: 'text', width: '34%' },
      { name: 'description', label: t('tools.description'), class: 'text' },
    ]"
  >
    <template #cell-name="{ row: argument }">
      <span class="row wrap" style="gap: 0 8px">
        <code>{{ argument.name }}</code>
        <span class="muted small">{{ argument.kind }}</span>
        <span v-if="argument.required" class="chip">{{ t('tools.required') }}</span>
      </span>
    </template>
    <template #cell-description="{ row: argument }">
      <slot :argument>{{ argument.description || '–' }}</slot>
    </template>
  </DataTable>
  <p v-else class="muted">{{ t('tools.noArguments') }}</p>
</template>
