<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, CircleMinus, CirclePause, CircleX } from 'lucide-vue-next'
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import MarkedText from '@/components/MarkedText.vue'
import { t } from '@/i18n'
import { toolName } from '../lists'

/** `ended` is the status of a stored answer, in which no step is still running. */
const props = defineProps<{ plan: Schemas['Plan']; ended?: Schemas['Message']['status'] }>()
const LOOKS = {
  waiting: [Circle, 'muted'],
  running: [CircleDot, 'accent'],
  paused: [CirclePause, 'medium'],
  done: [CircleCheck, 'good'],
  failed: [CircleX, 'high'],
  skipped: [CircleMinus, 'muted'],
  interrupted: [CircleMinus, 'medium'],
} as const

function shown({ status }: Schemas['Plan']['steps'][number]) {
  if (props.ended === 'AWAITING_APPROVAL' && status === 'running') return 'paused' as const
  return props.ended === 'INTERRUPTED' && ['running', 'waiting'].includes(status) ? 'interrupted' : status
}
const steps = computed(() =>
  props.plan.steps.map((step, _, all) => ({
    ...step,
    status: shown(step),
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
