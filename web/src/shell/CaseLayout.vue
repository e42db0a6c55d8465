<script setup lang="ts">
import { computed, defineAsyncComponent, provide, reactive, ref, shallowRef, toRef, watch } from 'vue'
import { useRoute } from 'vue-router'
import type { Schemas, Source } from '@/api/client'
import EvidenceDialog from '@/explore/EvidenceDialog.vue'
import { t } from '@/i18n'
import { provideAnalysis } from '@/insight/analysis'
import { caseMenu } from '@/menu/entries'
import SideMenu from '@/menu/SideMenu.vue'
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
// The table of pairs keeps its filters while the analyst is on other pages.
const sections = computed(() => caseMenu(caseRoutes, route, { continuous: analysis.pageQuery }))
</script>

<template>
  <div class="case">
    <SideMenu :sections :label="t('common.pages')" :rail="analysis.shown" :inert="analysis.full">
      <button class="link skip" @click="main?.focus()">{{ t('common.skip') }}</button>
    </SideMenu>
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
/* A phone has no room for the drawer beside the page, so it goes below. */
@media (max-width: 820px) {
  .case {
    flex-direction: column;
  }
  .content {
    min-height: 0;
  }
  .case > aside:not(.full) {
    width: auto;
    height: 65%;
    border-top: 1px solid var(--line);
  }
}
</style>
