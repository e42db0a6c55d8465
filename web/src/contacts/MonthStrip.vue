<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'

/** `covered` has, for each own number of the pair, the months in which it has any record. */
const props = defineProps<{ pair: Schemas['Pair']; months: string[]; covered: string[][] }>()
defineEmits<{ pick: [month: string] }>()

const cells = computed(() => {
  const most = Math.max(...Object.values(props.pair.monthlyCalls))
  return props.months.map((month) => {
    const calls = props.pair.monthlyCalls[month]
    const covering = props.covered.filter((months) => months.includes(month)).length
    const state = calls ? (props.pair.keptMonths.includes(month) ? 'kept' : 'short') : covering ? 'silent' : 'missing'
    const partly = state === 'silent' && covering < props.covered.length
    const text = calls ? t('strip.calls', { n: calls }) : t(`strip.${partly ? 'partly' : state}`)
    return {
      month,
      calls,
      state,
      title: `${month}: ${text}`,
      opacity: state === 'kept' ? 0.5 + (0.5 * calls) / most : 1,
    }
  })
})
</script>

<template>
  <div
    class="strip"
    role="img"
    :aria-label="cells.map(({ title }) => title).join('; ')"
    :style="{ gap: months.length > 48 ? 0 : '1px' }"
  >
    <i
      v-for="{ month, calls, state, title, opacity } in cells"
      :key="month"
      class="month"
      :class="state"
      :title
      :style="{ opacity }"
      @click="calls && $emit('pick', month)"
    />
  </div>
</template>

<style>
.strip {
  display: flex;
}
.month {
  display: block;
  flex: 1;
  height: 18px;
  border-radius: 2px;
}
.month.kept {
  background: var(--accent);
}
.month.short {
  background: #e2b271;
}
.month.silent {
  background: #e1e6ec;
}
.month.missing {
  background: repeating-linear-gradient(135deg, #b9c3ce 0 1px, #fff 1px 4px);
}
.strip :is(.kept, .short) {
  cursor: pointer;
}
</style>
