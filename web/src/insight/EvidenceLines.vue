<script setup lang="ts">
import { ChevronRight } from 'lucide-vue-next'
import { computed, ref } from 'vue'
import type { Source } from '@/api/client'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

const props = defineProps<{ lines: string[]; sources: (Source | null)[]; whole?: boolean }>()
const FIRST = 5
const current = useCase()
const all = ref(false)
const folds = computed(() => !props.whole && props.lines.length > FIRST + 1)

// A line is itself a link, so a handle in it could open nothing.
const bare = (text: string) => text.replace(/ \[[A-Z]\d+\]/g, '')

// Lines about the same parties begin alike. That beginning is shown once, above them.
const shown = computed(() => {
  const starts = props.lines.map((line) => /^(.+?) · (.+)$/s.exec(line))
  const shared = (who: string) => starts.filter((start) => start?.[1] === who).length > 1
  const parts = props.lines.map((line, at) => (starts[at] && shared(starts[at][1]) ? starts[at] : [line, '', line]))
  const lines = parts.map(([line, who, text], at) => ({
    line: bare(line),
    text: bare(text),
    who: who !== parts[at - 1]?.[1] && bare(who),
    source: props.sources[at],
  }))
  return all.value || !folds.value ? lines : lines.slice(0, FIRST)
})
</script>

<template>
  <ul class="evidence">
    <li v-for="({ line, text, who, source }, at) in shown" :key="at">
      <div v-if="who" class="muted small line">{{ who }}</div>
      <button
        v-if="source"
        class="link quiet row line"
        :title="t('common.records')"
        @click="current.showEvidence(source, line)"
      >
        <span class="grow">{{ text }}</span>
        <ChevronRight :size="14" color="var(--accent)" />
      </button>
      <div v-else class="line">{{ text }}</div>
    </li>
    <li v-if="folds">
      <button class="link line small" :aria-expanded="all" @click="all = !all">
        {{ all ? t('clue.fewer') : t('clue.more', { n: lines.length }) }}
      </button>
    </li>
  </ul>
</template>

<style scoped>
.evidence {
  margin: 0;
  padding: 4px 0;
  border-radius: 6px;
  background: var(--wash);
  list-style: none;
  overflow-wrap: anywhere;
}
.line {
  width: 100%;
  padding: 2px 10px;
}
button.line:hover {
  background: var(--tint);
  text-decoration: none;
}
</style>
