<script setup lang="ts">
import { computed, h } from 'vue'
import { useCaseIfAny } from '@/shell/state'
import { drawn, type Drawn, sanitised } from './markdown'

const props = defineProps<{ text: string }>()
const current = useCaseIfAny()
const shown = computed<Drawn>((earlier) => drawn(props.text, earlier))
// A component of its own, so that a finished block is neither sanitised nor drawn again.
const Block = ({ html }: { html: string }) => h('div', { innerHTML: sanitised(html) })
Block.props = ['html']

function open({ target }: MouseEvent) {
  if (target instanceof HTMLElement && target.matches('.handle')) current?.showParty(target.dataset.handle!)
}
</script>

<template>
  <div class="markdown" @click="open"><Block v-for="({ html }, at) in shown.blocks" :key="at" :html /></div>
</template>

<style>
.markdown {
  line-height: 1.7;
  overflow-wrap: anywhere;
}
.markdown > div + div {
  margin-top: 8px;
}
.markdown :is(h1, h2, h3, h4, h5, h6) {
  margin: 0;
  padding-top: 4px;
  font-size: 14px;
}
.markdown :is(ul, ol) {
  margin: 0;
  padding-left: 22px;
}
.markdown code {
  padding: 1px 4px;
  border-radius: 3px;
  background: #edf0f4;
  font-size: 12px;
}
.markdown pre {
  margin: 0;
  padding: 10px;
  border-radius: 6px;
  background: #edf0f4;
  white-space: pre-wrap;
}
.markdown pre code {
  padding: 0;
}
.markdown blockquote {
  margin: 0;
  padding-left: 12px;
  border-left: 3px solid var(--line);
  color: var(--muted);
}
.markdown table {
  display: block;
  overflow-x: auto;
  border-collapse: collapse;
  overflow-wrap: normal;
}
.markdown :is(th, td) {
  padding: 4px 10px;
  border: 1px solid var(--line);
  text-align: left;
}
.markdown hr {
  border: 0;
  border-top: 1px solid var(--line);
}
</style>
