<script setup lang="ts">
import { Pencil } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import type { Schemas } from '@/api/client'
import PageFrame from '@/components/PageFrame.vue'
import TableExcerpt from '@/explore/TableExcerpt.vue'
import { t } from '@/i18n'
import PlacesMap from '@/map/PlacesMap.vue'
import { nameOf } from '@/parties/describe'
import { typeOf } from '@/parties/types'
import { declared } from '@/shell/declared'
import { useCase } from '@/shell/state'
import PersonFacts from './PersonFacts.vue'
import PersonFindings from './PersonFindings.vue'

const props = defineProps<{ party: Schemas['PartyDetail'] }>()
/** Over a whole case, most contacts have a quiet fortnight at one end. */
const QUIET_DAYS = 45
const [current, router] = [useCase(), useRouter()]
const handle = computed(() => props.party.handle)
const hasCalls = computed(() => current.subjects.some((one) => [one.handle, one.person].includes(handle.value)))
const takes = (table: string) =>
  declared.value!.analyses.find(({ name }) => name === table)?.partyLetters.includes(handle.value[1])

/** Each is shown where it has rows. Somebody whose own calls the case lacks is seen from the subjects' side. */
const excerpts = computed(() => {
  const own = { query: { subjects: [handle.value] }, without: ['personName'] }
  const seen = { query: { others: [handle.value] }, without: ['otherName', 'tag'] }
  const named = { query: { parties: [handle.value] }, without: ['person', 'tag'] }
  const ofCalls = [
    { name: 'top', table: 'calls/top', ...own },
    { name: 'changes', table: 'calls/changes', ...own, query: { ...own.query, quietDays: QUIET_DAYS } },
  ]
  return [
    ...(hasCalls.value ? ofCalls : [{ name: 'calledBy', table: 'calls/top', ...seen }]),
    { name: 'money', table: 'transfers/totals', ...own },
    ...(hasCalls.value ? [{ name: 'places', table: 'places/usual', ...own }] : []),
    { name: 'stays', table: 'stays/records', ...own },
    ...(hasCalls.value ? [{ name: 'handsets', table: 'calls/handsets-used', ...own }] : []),
    { name: 'holds', table: 'people/profile', ...named },
  ].filter(({ name, table }) => takes(table) && (name !== 'stays' || props.party.number === null))
})

const links = computed(() => {
  const parties = handle.value
  const calls = { name: 'records', query: { [hasCalls.value ? 'subjects' : 'others']: parties } }
  return [
    ...(takes('calls/records') && (props.party.phones.length || props.party.number)
      ? [{ label: t('page.records'), to: calls }]
      : []),
    { label: t('tables.timeline'), to: { name: 'timeline', query: { parties } } },
    { label: t('page.graph'), to: { name: 'graph', query: { parties } } },
    ...(hasCalls.value ? [{ label: t('map.title'), to: { name: 'map', query: { subjects: parties } } }] : []),
  ]
})
</script>

<template>
  <PageFrame :title="nameOf(party)">
    <template #actions>
      <div class="row wrap">
        <NButton v-for="{ label, to } in links" :key="label" size="small" @click="router.push(to)">{{ label }}</NButton>
        <NButton v-if="typeOf(handle).personal" size="small" @click="current.showParty(handle)">
          <template #icon><Pencil :size="14" /></template>
          {{ t('person.edit') }}
        </NButton>
      </div>
    </template>
    <div class="columns">
      <PersonFacts :party />
      <PersonFindings :handle />
    </div>
    <TableExcerpt v-for="{ name, ...excerpt } in excerpts" :key="name" :title="t(`person.${name}`)" v-bind="excerpt">
      <PlacesMap v-if="name === 'places'" :query="excerpt.query" />
    </TableExcerpt>
    <TableExcerpt
      v-if="!takes('calls/top') && !takes('transfers/totals')"
      :title="t('person.records')"
      table="timeline"
      :query="{ parties: [handle] }"
    />
    <TableExcerpt
      :title="t('person.mentions')"
      table="documents/search"
      :query="{ query: handle }"
      :none="t('person.noMentions')"
    />
  </PageFrame>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: 280px minmax(0, 1fr);
  align-items: start;
  gap: 12px;
}
:deep(.frame > .map) {
  height: 320px;
}
@container (max-width: 760px) {
  .columns {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
