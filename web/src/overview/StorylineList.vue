<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import PageTurner from '@/components/PageTurner.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import StorylineCard from './StorylineCard.vue'

/** Only the strongest show at first, so that the rest of the overview is in reach. */
const props = defineProps<{ first: Schemas['StorylineView'][]; total: number }>()
const STRONGEST = 3
const [current, all, page] = [useCase(), ref(false), ref(1)]
const strongest = computed(() => props.first.filter(({ level }) => level !== 'low').slice(0, STRONGEST))
const listed = useLoad(async () => {
  const { first, total } = props
  if (page.value === 1 || total <= first.length) return { records: first, before: 0 }
  const params = { path: current.path, query: { page: page.value, limit: first.length } }
  const found = await ask(api.GET('/cases/{case_id}/storylines', { params }))
  return { records: found.records, before: (found.current - 1) * found.size }
})
</script>

<template>
  <section class="stack">
    <div>
      <h2>{{ t('overview.storylines') }}</h2>
      <p class="muted small">{{ t('overview.storylinesHint') }}</p>
    </div>
    <EmptyState
      v-if="!strongest.length && !all"
      class="card"
      :title="t('overview.none')"
      :hint="t(total ? 'overview.onlyFaint' : 'overview.noneHint')"
    />
    <LoadState v-else v-slot="{ data }" :load="listed">
      <div class="stack">
        <StorylineCard
          v-for="(line, at) in all ? data.records : strongest"
          :key="line.title + at"
          :line
          :place="data.before + at + 1"
        />
      </div>
    </LoadState>
    <NButton v-if="!all && total > strongest.length" dashed @click="all = true">
      {{ t('overview.rest', { n: total - strongest.length }) }}
    </NButton>
    <PageTurner v-else-if="total > first.length" v-model="page" :of="{ total, size: first.length }" />
  </section>
</template>
