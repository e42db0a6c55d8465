<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { t, tOr } from '@/i18n'
import OutcomeChip from '../parts/OutcomeChip.vue'
import { RUNGS, TONES } from './subjects'

const props = defineProps<{ decision: Schemas['ToolDecision'] }>()
const byPolicy = computed(() => ['allowed', 'needs_approval', 'denied'].includes(props.decision.outcome))
const reason = computed(() => {
  const { outcome, explanation, policies, rung, group } = props.decision
  if (!byPolicy.value) return tOr(`policies.why.${outcome}`, explanation)
  if (!policies.length) return t(group === 'mcp' ? 'policies.why.mcp' : 'policies.why.builtin')
  const values = { tool: policies[0].tool, effect: t(`policies.effects.${policies[0].effect}`) }
  return t(rung.startsWith('agent') ? 'policies.why.own' : 'policies.why.global', values)
})
const rungs = computed(() => {
  const { policies, group } = props.decision
  const usual = { id: '', tool: '', effect: group === 'mcp' ? ('APPROVAL' as const) : ('ALLOW' as const) }
  return RUNGS.map((rung) => ({
    rung,
    rules: rung === 'default' ? [usual] : policies.filter((policy) => policy.rung === rung),
  }))
})
</script>

<template>
  <div class="stack">
    <p class="row" role="status">
      <OutcomeChip :outcome="decision.outcome" />
      {{ reason }}
    </p>
    <ol>
      <li
        v-for="({ rung, rules }, at) in rungs"
        :key="rung"
        class="row wrap"
        :aria-current="byPolicy && rung === decision.rung"
      >
        <span class="rung">{{ at + 1 }}. {{ t(`policies.rungs.${rung}`) }}</span>
        <span v-for="rule in rules" :key="rule.id" class="chip" :class="TONES[rule.effect]">
          {{ t(`policies.effects.${rule.effect}`) }}
          <code v-if="rule.tool">{{ rule.tool }}</code>
        </span>
        <span v-if="!rules.length">–</span>
      </li>
    </ol>
    <p class="muted small">{{ t('policies.ladder') }}</p>
  </div>
</template>

<style scoped>
ol {
  margin: 0;
  padding: 0;
}
li {
  padding: 5px 10px;
  border-radius: 6px;
  color: var(--muted);
}
li[aria-current='true'] {
  background: var(--tint);
  color: var(--ink);
  font-weight: 600;
}
.rung {
  width: 220px;
}
</style>
