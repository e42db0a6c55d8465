<script setup lang="ts">
import { ChevronDown, ChevronRight } from 'lucide-vue-next'
import { computed, reactive, ref } from 'vue'
import type { Schemas } from '@/api/client'
import IconButton from '@/components/IconButton.vue'
import { t } from '@/i18n'
import ClueFacts from '@/insight/ClueFacts.vue'
import EvidenceLines from '@/insight/EvidenceLines.vue'
import KeepSignal from '@/leads/KeepSignal.vue'
import { say } from '@/shell/declared'
import { useCase } from '@/shell/state'

/** Signals as sentences, each with its first figures. `first` of them are shown until the rest are asked for. */
const props = defineProps<{ signals: Schemas['SignalView'][]; first: number }>()
const FIGURES = 3
const [current, all, opened] = [useCase(), ref(false), reactive(new Set<number>())]
const shown = computed(() => (all.value ? props.signals : props.signals.slice(0, props.first)))
const figures = ({ evidence, sources }: Schemas['SignalView']) =>
  evidence.flatMap((line, at) => (sources[at] ? { line, source: sources[at] } : [])).slice(0, FIGURES)
</script>

<template>
  <ul class="signals">
    <li v-for="(signal, at) in shown" :key="at">
      <IconButton
        :icon="opened.has(at) ? ChevronDown : ChevronRight"
        :label="t('signals.details')"
        :aria-expanded="opened.has(at)"
        @click="opened.delete(at) || opened.add(at)"
      />
      <div class="grow">
        <p>
          <span class="chip" :class="signal.level">{{ t(`level.${signal.level}`) }} · {{ say(signal.label) }}</span>
          {{ signal.title }}
        </p>
        <p v-if="signal.tie" class="muted small">{{ signal.tie }}</p>
        <div v-if="opened.has(at)" class="stack whole">
          <EvidenceLines :lines="signal.evidence" :sources="signal.sources" whole />
          <ClueFacts :reason="signal.reason" :innocent="signal.innocent" :checks="signal.checks" />
          <div><KeepSignal :signal /></div>
        </div>
        <div v-else class="row wrap figures">
          <button
            v-for="{ line, source } in figures(signal)"
            :key="line"
            class="link small"
            :title="t('common.records')"
            @click="current.showEvidence(source, line)"
          >
            {{ line }}
          </button>
        </div>
      </div>
    </li>
    <li v-if="shown.length < signals.length">
      <button class="link small more" @click="all = true">
        {{ t('overview.moreSignals', { n: signals.length - first }) }}
      </button>
    </li>
  </ul>
</template>

<style scoped>
.signals {
  margin: 0;
  padding: 0;
  list-style: none;
  overflow-wrap: anywhere;
}
.signals > li {
  display: flex;
  gap: 4px;
  padding: 7px 14px 7px 6px;
}
.signals > li + li {
  border-top: 1px solid var(--wash);
}
.grow {
  padding-top: 3px;
}
.chip {
  margin-right: 4px;
}
.figures {
  gap: 0 16px;
  margin-top: 2px;
}
.whole {
  margin: 8px 0 4px;
}
.more {
  margin-left: 34px;
}
</style>
