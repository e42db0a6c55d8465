<script setup lang="ts">
import { t, tOr } from '@/i18n'

/** How a call ended, or would end. */
defineProps<{ outcome: string }>()
const TONES: Record<string, string> = {
  ok: 'DONE',
  allowed: 'DONE',
  needs_approval: 'medium',
  definition_changed: 'medium',
  disabled: '',
  ungranted: '',
}
</script>

<template>
  <span class="chip nowrap" :class="TONES[outcome] ?? 'high'">{{ tOr(`outcome.${outcome}`, t('run.refused')) }}</span>
</template>
