<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Schemas } from '@/api/client'
import { count } from '@/components/format'
import MarkedText from '@/components/MarkedText.vue'
import { t } from '@/i18n'
import { sameFilters, useAnalysis } from './analysis'
import { whyStale } from './stale'

const props = defineProps<{ session: Schemas['SessionDetail']; context: Schemas['Context'] }>()
const analysis = useAnalysis()
const coverage = ref(false)

const chips = computed(() => {
  const { filters, subjects, total, timezone } = props.context
  return [
    props.session.scope === 'PAIR' && t('context.pair'),
    t('context.subjects', { n: subjects }),
    t('context.months', { n: filters.monthVal }),
    (filters.startDate || filters.endDate) && `${filters.startDate ?? '…'} ~ ${filters.endDate ?? '…'}`,
    (filters.otherName || filters.otherPhone) &&
      t('context.other', { text: [filters.otherName, filters.otherPhone].filter(Boolean).join(' ') }),
    filters.hideTags.length > 0 &&
      t('context.hidden', { tags: filters.hideTags.map((tag) => t(`tag.${tag}`)).join(', ') }),
    filters.byPerson && t('pairs.byPerson'),
    t('context.pairs', { n: total }),
    timezone,
  ].filter(Boolean)
})
const outdated = computed(() => {
  if (props.session.staleReasons.length) return 'stale'
  if (props.session.predates) return 'predates'
  return (
    props.session.scope === 'BATCH' &&
    analysis.filters &&
    !sameFilters(analysis.filters, props.context.filters) &&
    'changed'
  )
})
</script>

<template>
  <div class="context stack tight">
    <NAlert v-if="outdated" :type="outdated === 'stale' ? 'warning' : 'info'" :bordered="false">
      <div class="row">
        <span class="grow">{{ outdated === 'stale' ? whyStale(session.staleReasons) : t(`context.${outdated}`) }}</span>
        <NButton size="tiny" type="primary" @click="analysis.again">{{ t('drawer.again') }}</NButton>
      </div>
    </NAlert>
    <div class="row wrap chips">
      <span v-for="(chip, at) in chips" :key="at" class="chip">{{ chip }}</span>
      <button v-if="context.coverage.length" class="link small" :aria-expanded="coverage" @click="coverage = !coverage">
        {{ t('context.coverage') }}
      </button>
    </div>
    <p v-if="context.total > context.provided" class="muted small">
      {{ t('context.top', { n: count(context.provided), total: count(context.total) }) }}
    </p>
    <p v-if="!context.total" class="muted small">{{ t('context.empty') }}</p>
    <p v-if="context.supplied" class="muted small">{{ t('context.supplied') }}</p>
    <ul v-if="coverage" class="bullets small coverage">
      <li v-for="one in context.coverage" :key="one.party">
        <MarkedText :text="one.subject" />
        · {{ one.months }}
      </li>
    </ul>
  </div>
</template>

<style scoped>
.context {
  padding: 0 16px 10px;
  border-bottom: 1px solid var(--line);
  background: #fff;
}
.chips {
  gap: 4px 6px;
}
.coverage {
  max-height: 160px;
  overflow: auto;
}
</style>
