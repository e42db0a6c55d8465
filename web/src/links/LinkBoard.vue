<script setup lang="ts">
import { Undo2 } from 'lucide-vue-next'
import { NButton, NDropdown } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import type { Schemas } from '@/api/client'
import type { Arrangement } from '@/components/arrangements'
import { count, formatted, shortName } from '@/components/format'
import IconButton from '@/components/IconButton.vue'
import NetworkChart from '@/components/NetworkChart.vue'
import PartyPicker from '@/components/PartyPicker.vue'
import { choices, t } from '@/i18n'
import KeepAsLead from '@/leads/KeepAsLead.vue'
import { LETTERS } from '@/parties/types'
import { linkName } from '@/shell/declared'
import { useCase } from '@/shell/state'
import { PALETTE } from '@/theme'
import { BY_HAND, CHANGES, colourOf, type HandLink, isRelation, type Line, linesOf, nodesOf } from './drawing'
import HandLinkDialog from './HandLinkDialog.vue'
import type { useWork } from './work'

const props = defineProps<{ chart: Schemas['LinkChart']; work: ReturnType<typeof useWork>; name: string }>()
defineEmits<{ unfold: [] }>()
const [STEP, MOST, MOST_SOURCES] = [10, 300, 100]
const current = useCase()
const canvas = ref<InstanceType<typeof NetworkChart>>()
const selected = ref<string[]>([])
const lineId = ref<string>()
const linking = ref(false)
defineExpose({ placed: () => canvas.value?.placed() ?? {} })

const nodes = computed(() => nodesOf(props.chart))
const lines = computed(() => linesOf(props.chart, props.work.now.byHand))
// A number that has joined a person gives them its place, unless they have one.
const positions = computed(() => {
  const given = props.work.now.positions
  const moved = Object.entries(given).map(([id, at]) => [props.chart.holders[id] ?? id, at])
  return { ...Object.fromEntries(moved), ...given }
})
const chosen = computed(() => props.chart.nodes.filter(({ id }) => selected.value.includes(id)))
const parties = computed(() => chosen.value.filter(({ merchants }) => !merchants).map(({ id }) => id))
const undrawn = computed(() => chosen.value.reduce((sum, node) => sum + node.undrawn, 0))
const line = computed(() => lines.value.find(({ id }) => id === lineId.value))
watch(selected, (now) => now.length && (lineId.value = undefined))

const nameOf = (id: string) => nodes.value.find((node) => node.id === id)?.label
const titleOf = ({ source, target, arrow }: Line) => `${nameOf(source)} ${arrow ? '→' : '–'} ${nameOf(target)}`
const standsFor = (ids: string[]) => (handle: string) => ids.includes(props.chart.holders[handle] ?? handle)
const isExpanded = computed(() => Object.keys(props.work.now.expanded).some(standsFor(parties.value)))

function openLine(id: string) {
  const picked = lines.value.find((one) => one.id === id)!
  const [only, second] = picked.found?.figures ?? []
  selected.value = []
  if (only?.source && second === undefined) current.showEvidence(only.source, titleOf(picked))
  else lineId.value = id
}

function expand(ids: string[]) {
  const expanded = { ...props.work.now.expanded }
  const open = props.chart.nodes.filter(({ id, undrawn }) => undrawn && ids.includes(id))
  for (const { id } of open) expanded[id] = Math.min((expanded[id] ?? 0) + STEP, MOST)
  if (open.length) props.work.edit({ expanded })
}
function collapse() {
  const kept = Object.entries(props.work.now.expanded).filter(([handle]) => !standsFor(parties.value)(handle))
  props.work.edit({ expanded: Object.fromEntries(kept) })
}
function hide() {
  props.work.edit({ hidden: [...props.work.now.hidden, ...parties.value] })
  selected.value = []
}
function add(handles: string[]) {
  const { added, hidden } = props.work.now
  props.work.edit({ added: [...added, ...handles], hidden: hidden.filter((one) => !handles.includes(one)) })
}
function link(made: HandLink) {
  props.work.edit({ byHand: [...props.work.now.byHand, made] })
  linking.value = false
}
const unlink = (gone: HandLink) => props.work.edit({ byHand: props.work.now.byHand.filter((one) => one !== gone) })

function arrange(how: Arrangement) {
  const before = canvas.value!.placed()
  canvas.value!.arrange(how)
  props.work.edit({}, before)
}
const arrangements = computed(() =>
  choices('graph.arrangement', ['organic', 'circle', 'tree']).map(({ value, label }) => ({ key: value, label })),
)
const hidden = computed(() =>
  [...new Set(props.work.now.hidden.flatMap((handle) => props.chart.holders[handle] ?? []))].map((key) => ({
    key,
    label: shortName(props.chart.parties[key]),
  })),
)
const reveal = (key: string) =>
  props.work.edit({ hidden: props.work.now.hidden.filter((handle) => key !== 'all' && !standsFor([key])(handle)) })

/** Of one party, all its lines. Of several, those among them. */
const sources = computed(() =>
  props.chart.edges
    .filter(
      ({ source, target }) =>
        [source, target].filter((end) => selected.value.includes(end)).length >= Math.min(2, chosen.value.length),
    )
    .flatMap(({ figures }) => figures.map((figure) => figure?.source ?? null)),
)
const compared = computed(() => props.chart.edges.some(({ figures }) => figures.length > 1))
const legend = computed(() => {
  const plain = props.chart.edges.filter((edge) => !compared.value || isRelation(edge))
  return Object.fromEntries([
    ...(compared.value ? Object.entries(CHANGES).map(([name, colour]) => [t(`graph.change.${name}`), colour]) : []),
    ...plain.map(({ via }) => [linkName(via), colourOf(via)]),
  ])
})
</script>

<template>
  <div class="card-head">
    <PartyPicker
      :model-value="[]"
      :among="LETTERS"
      :placeholder="t('graph.add')"
      size="small"
      style="width: 220px"
      @update:model-value="add"
    />
    <NDropdown trigger="click" :options="arrangements" @select="arrange">
      <NButton size="small">{{ t('graph.arrange') }}</NButton>
    </NDropdown>
    <NDropdown
      v-if="hidden.length"
      trigger="click"
      scrollable
      :options="[{ key: 'all', label: t('graph.showAll') }, ...hidden]"
      @select="reveal"
    >
      <NButton size="small">{{ t('graph.hidden', { n: hidden.length }) }}</NButton>
    </NDropdown>
    <IconButton
      :icon="Undo2"
      :label="t('graph.undo')"
      :disabled="!work.earlier.length"
      data-repeatable
      @click="work.undo"
    />
    <span class="grow" />
    <span class="muted small">
      {{ t('graph.cut', { shown: chart.nodes.filter((node) => !node.merchants).length, total: count(chart.total) }) }}
    </span>
    <span v-if="sources.length > MOST_SOURCES" class="muted small">· {{ t('graph.selectToKeep') }}</span>
    <KeepAsLead v-else :sources :title="chosen.map(({ id }) => nameOf(id)).join(' · ') || name" size="small" />
  </div>
  <NetworkChart
    ref="canvas"
    v-model:selected="selected"
    :nodes
    :edges="lines"
    :positions
    :label="name"
    height="max(460px, 100vh - 330px)"
    @edge="openLine"
    @expand="expand([$event])"
    @moved="work.edit({}, $event)"
  >
    <div v-if="chosen.length" class="card pad stack tight panel">
      <h2>{{ chosen.length > 1 ? t('graph.selected', { n: chosen.length }) : nameOf(chosen[0].id) }}</h2>
      <template v-if="parties.length">
        <NButton v-if="undrawn" size="small" @click="expand(parties)">
          {{ t('graph.expand', { n: count(undrawn) }) }}
        </NButton>
        <NButton v-if="isExpanded" size="small" @click="collapse">{{ t('graph.collapse') }}</NButton>
        <NButton size="small" @click="hide">{{ t('graph.hide') }}</NButton>
        <NButton v-if="parties.length <= 2" size="small" @click="linking = true">{{ t('graph.link') }}</NButton>
        <NButton v-if="parties.length === 1" size="small" @click="current.showParty(parties[0])">
          {{ t('graph.details') }}
        </NButton>
      </template>
      <NButton v-else size="small" @click="$emit('unfold')">{{ t('graph.unfold') }}</NButton>
    </div>
    <div v-else-if="line" class="card pad stack tight panel">
      <h2>{{ titleOf(line) }}</h2>
      <template v-if="line.byHand">
        <p>{{ t('graph.byHand') }} · {{ line.label }}</p>
        <NButton size="small" @click="unlink(line.byHand)">{{ t('common.remove') }}</NButton>
      </template>
      <p v-else-if="isRelation(line.found!)">{{ linkName(line.found!.via) }} · {{ line.label }}</p>
      <dl v-else class="facts">
        <template v-for="(figure, at) in line.found!.figures" :key="at">
          <dt>{{ t(at ? 'graph.period.second' : 'graph.period.first') }}</dt>
          <dd>
            <button
              v-if="figure"
              class="link"
              :disabled="!figure.source"
              @click="current.showEvidence(figure.source!, titleOf(line))"
            >
              {{ formatted(figure.value, line.arrow ? 'money' : 'count') }}
            </button>
            <template v-else>0</template>
          </dd>
        </template>
      </dl>
      <button class="link small" @click="lineId = undefined">{{ t('common.close') }}</button>
    </div>
  </NetworkChart>
  <div class="row wrap muted small legend">
    <span class="row">
      <i class="dot" :style="{ background: PALETTE[0] }" />
      {{ t('graph.subject') }}
    </span>
    <span v-for="(background, label) in legend" :key="label" class="row">
      <i :style="{ background }" />
      {{ label }}
    </span>
    <span class="row">
      <i :style="{ borderTop: `2px dashed ${BY_HAND}` }" />
      {{ t('graph.byHand') }}
    </span>
    <span v-if="compared">{{ t('graph.mayLack') }}</span>
  </div>
  <HandLinkDialog v-if="linking" :ends="parties" :nodes @add="link" @close="linking = false" />
</template>

<style scoped>
.panel {
  position: absolute;
  top: 10px;
  left: 10px;
  width: 210px;
  overflow-wrap: anywhere;
  box-shadow: 0 2px 10px #1b27331f;
}
.legend {
  gap: 2px 16px;
  padding: 8px 14px;
  border-top: 1px solid var(--line);
}
i {
  width: 16px;
  height: 3px;
}
.dot {
  width: 10px;
  height: 10px;
  border-radius: 50%;
}
</style>
