<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'
import EvidenceLines from '@/insight/EvidenceLines.vue'

/** Never folded: a model's sentence can misdescribe a true figure, and the reader must see the server's beside it. */
defineProps<{ citations: Schemas['Citation'][] }>()
</script>

<template>
  <section v-if="citations.length" class="citations small">
    <h3 class="muted small">{{ t('run.citations') }}</h3>
    <EvidenceLines whole :lines="citations.map(({ text }) => text)" :sources="citations.map(({ source }) => source)" />
  </section>
</template>
