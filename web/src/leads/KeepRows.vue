<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { Row } from '@/components/format'
import { t } from '@/i18n'
import KeepAsLead from './KeepAsLead.vue'

/** What can be done with the ticked rows of a table. */
defineProps<{ title?: string }>()
const rows = defineModel<Row[]>({ required: true })
</script>

<template>
  <div v-if="rows.length" class="row wrap">
    <span class="muted small">{{ t('keep.ticked', { n: rows.length }) }}</span>
    <NButton quaternary @click="rows = []">{{ t('keep.untick') }}</NButton>
    <KeepAsLead :sources="rows.map(({ source }) => source)" :title @kept="rows = []" />
  </div>
</template>
