<script setup lang="ts">
import { defineAsyncComponent, provide, reactive, ref, shallowRef, toRef, watch } from 'vue'
import { useRoute } from 'vue-router'
import type { Schemas, Source } from '@/api/client'
import EvidenceDialog from '@/explore/EvidenceDialog.vue'
import { t } from '@/i18n'
import { provideAnalysis } from '@/insight/analysis'
import PartyDialog from '@/parties/PartyDialog.vue'
import { caseRoutes } from '@/router'
import { CASE } from './state'

const InsightDrawer = defineAsyncComponent(() => import('@/insight/InsightDrawer.vue'))
const props = defineProps<{ info: Schemas['Case']; subjects: Schemas['Subject'][]; version: number }>()
const emit = defineEmits<{ changed: [] }>()
const evidence = shallowRef<{ source: Source; title?: string }>()
const party = ref<string>()
const [main, route] = [ref<HTMLElement>(), useRoute()]
watch(
  () => route.fullPath,
  () => (evidence.value = party.value = undefined),
)

provide(
  CASE,
  reactive({
    id: props.info.id,
    path: { case_id: props.info.id },
    info: toRef(props, 'info'),
    subjects: toRef(props, 'subjects'),
    version: toRef(props, 'version'),
    changed: () => emit('changed'),
    showEvidence: (source: Source, title?: string) => (evidence.value = { source, title }),
    showParty: (handle: string) => (party.value = handle),
  }),
)
const analysis = provideAnalysis(props.info.id)
const groups = ['analyse', 'explore', 'case'].map((name) => ({
  name,
  pages: caseRoutes.filter(({ meta }) => meta?.menu === name),
}))
</script>

<template>
  <div class="case" :class="{ rail: analysis.shown }">
    <nav :aria-label="t('common.pages')" :inert="analysis.full">
      <button class="link skip" @click="main?.focus()">{{ t('common.skip') }}</button>
      <section v-for="group in groups" :key="group.name">
        <h2>{{ t(`menu.${group.name}`) }}</h2>
        <RouterLink
          v-for="{ name, meta } in group.pages"
          :key="name"
          :to="{ name, params: { caseId: info.id }, query: name === 'continuous' ? analysis.pageQuery : {} }"
          :title="t(meta!.title!)"
          class="row"
        >
          <component :is="meta!.icon" :size="16" />
          <span>{{ t(meta!.title!) }}</span>
        </RouterLink>
      </section>
    </nav>
    <div ref="main" class="content" tabindex="-1" :inert="analysis.full"><RouterView /></div>
    <InsightDrawer v-if="analysis.shown" />
    <EvidenceDialog v-if="evidence" v-bind="evidence" @close="evidence = undefined" />
    <PartyDialog v-if="party" :handle="party" @close="party = undefined" />
  </div>
</template>

<style scoped>
.case {
  position: relative;
  display: flex;
}
nav {
  flex: none;
  width: 204px;
  padding: 4px 8px;
  overflow: hidden auto;
  border-right: 1px solid var(--line);
  background: #fff;
}
section {
  padding: 6px 0;
}
h2 {
  padding: 4px 10px;
  color: var(--muted);
  font-size: 11px;
  font-weight: 500;
  letter-spacing: 0.04em;
  text-transform: uppercase;
}
a {
  height: 34px;
  margin: 1px 0;
  padding: 0 10px;
  gap: 10px;
  border-radius: 6px;
  color: #394757;
  white-space: nowrap;
}
a:hover {
  background: var(--wash);
}
a.router-link-active {
  background: var(--tint);
  color: var(--accent);
  font-weight: 600;
}
.content {
  flex: 1;
  min-width: 0;
}
.skip {
  position: absolute;
  z-index: 5;
  padding: 8px;
  background: #fff;
}
.skip:not(:focus) {
  clip-path: inset(50%);
}
.rail nav {
  width: 53px;
}
.rail nav :is(h2, span) {
  display: none;
}
.rail section + section {
  border-top: 1px solid var(--line);
}
@media (max-width: 1100px) {
  nav {
    width: 53px;
  }
  nav :is(h2, span) {
    display: none;
  }
  section + section {
    border-top: 1px solid var(--line);
  }
}
</style>
