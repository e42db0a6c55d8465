<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, CircleMinus, CirclePause, CircleX } from 'lucide-vue-next'
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import MarkedText from '@/components/MarkedText.vue'
import { t } from '@/i18n'
import { toolName } from '../lists'

/** In a `paused` run, a step that was started waits for its approval. */
const props = defineProps<{ plan: Schemas['Plan']; paused?: boolean }>()
const LOOKS = {
  waiting: [Circle, 'muted'],
  running: [CircleDot, 'accent'],
  paused: [CirclePause, 'medium'],
  done: [CircleCheck, 'good'],
  failed: [CircleX, 'high'],
  skipped: [CircleMinus, 'muted'],
  interrupted: [CircleMinus, 'medium'],
} as const
const steps = computed(() =>
  props.plan.steps.map((step, _, all) => ({
    ...step,
    status: props.paused && step.status === 'running' ? ('paused' as const) : step.status,
    after: step.dependsOn.map((id) => all.findIndex((other) => other.id === id) + 1).join(', '),
  })),
)
const done = computed(() => steps.value.filter(({ status }) => status === 'done').length)
</script>

<template>
  <section class="card pad stack tight" :aria-label="t('plan.title')">
    <h3 class="row">
      <span class="grow">{{ t('plan.title') }}</span>
      <span class="chip">{{ done }} / {{ steps.length }}</span>
    </h3>
    <ol class="stack tight">
      <li v-for="({ id, title, tool, status, after }, at) in steps" :key="id" class="row">
        <component :is="LOOKS[status][0]" :size="16" :color="`var(--${LOOKS[status][1]})`" />
        <span class="grow">
          {{ at + 1 }}.
          <MarkedText :text="title || toolName(tool)" />
          <span class="muted small note">
            {{ [title && toolName(tool), after && t('plan.after', { steps: after })].filter(Boolean).join(' · ') }}
          </span>
        </span>
        <span class="muted small nowrap">{{ t(`plan.${status}`) }}</span>
      </li>
    </ol>
  </section>
</template>

<style scoped>
ol {
  margin: 0;
  padding: 0;
  overflow-wrap: anywhere;
}
.note {
  margin-left: 8px;
}
</style>
