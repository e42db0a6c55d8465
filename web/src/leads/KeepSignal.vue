<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'
import KeepAsLead from './KeepAsLead.vue'

/** The analyst's words start with the signal's figures and its innocent reading. */
defineProps<{ signal: Schemas['SignalView'] }>()
</script>

<template>
  <KeepAsLead
    size="tiny"
    :sources="signal.sources"
    :title="signal.title"
    :note="[...signal.evidence, `${t('clue.innocent')}: ${signal.innocent}`].join('\n')"
  />
</template>
