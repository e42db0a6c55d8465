<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'

/** An MCP tool's accepted definition, beside the one that waits. */
const props = defineProps<{ tool: Schemas['McpTool'] }>()
const linesOf = (definition: unknown) => (definition ? JSON.stringify(definition, null, 2).split('\n') : [])

/** What lies between the two texts' common start and end is marked, so a changed line is never left unmarked. */
const sides = computed(() => {
  const [old, now] = [linesOf(props.tool.definition), linesOf(props.tool.pending)]
  const shorter = Math.min(old.length, now.length)
  let [start, end] = [0, 0]
  while (start < shorter && old[start] === now[start]) start++
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++
  return Object.entries({ accepted: old, pending: now })
    .filter(([, lines]) => lines.length)
    .map(([name, lines]) => ({
      name,
      lines: lines.map((text, at) => ({ text, marked: shorter > 0 && at >= start && at < lines.length - end })),
    }))
})
</script>

<template>
  <div class="row" style="align-items: stretch">
    <section
      v-for="{ name, lines } in sides"
      :key="name"
      class="grow stack tight"
      :class="name"
      :aria-label="t(`square.${name}`)"
    >
      <h3>{{ t(`square.${name}`) }}</h3>
      <code class="small">
        <component :is="marked ? 'mark' : 'span'" v-for="({ text, marked }, at) in lines" :key="at" v-text="text" />
      </code>
    </section>
  </div>
</template>

<style scoped>
code {
  flex: 1;
  padding: 8px 0;
  border-radius: 6px;
  background: var(--wash);
}
code > * {
  display: block;
  padding: 0 12px;
  color: inherit;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.accepted mark {
  background: #fbeae8;
}
.pending mark {
  background: #e4f3ec;
}
</style>
