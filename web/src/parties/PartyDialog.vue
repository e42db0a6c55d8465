<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import { nameAndNumber } from '@/components/format'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import PartyPicker from '@/components/PartyPicker.vue'
import { t } from '@/i18n'
import { useAnalysis } from '@/insight/analysis'
import { useCase } from '@/shell/state'
import PartyField from './PartyField.vue'

const props = defineProps<{ handle: string }>()
const emit = defineEmits<{ close: [] }>()
const [current, analysis, action] = [useCase(), useAnalysis(), useAction()]
const [same, fullNumber] = [ref<string[]>([]), ref('')]
const at = (handle: string) => ({ path: { ...current.path, handle } })
const party = useLoad(
  () => {
    void current.version
    return ask(api.GET('/cases/{case_id}/parties/{handle}', { params: at(props.handle) }))
  },
  () => props.handle,
)
const clear = () => ([same.value, fullNumber.value] = [[], ''])
watch(() => props.handle, clear)
const held = computed(() => [...(party.data?.phones ?? []), ...(party.data?.accounts ?? [])])
const side = computed(() =>
  current.subjects.some(({ handle, person }) => [handle, person].includes(props.handle)) ? 'subjects' : 'others',
)

const edit = (request: () => Promise<unknown>) =>
  action.run(async () => {
    await request()
    clear()
    current.changed()
  }, t('common.saved'))

async function join() {
  const body = { handles: [props.handle, ...same.value] }
  await edit(async () =>
    current.showParty(
      (await ask(api.POST('/cases/{case_id}/parties/join', { params: { path: current.path }, body }))).handle,
    ),
  )
}
const part = (handle: string) => edit(() => api.POST('/cases/{case_id}/parties/{handle}/part', { params: at(handle) }))
const map = () =>
  edit(() =>
    api.PUT('/cases/{case_id}/parties/{handle}/full-number', {
      params: at(props.handle),
      body: { number: fullNumber.value },
    }),
  )
const unmap = ({ short, owner }: Schemas['ShortNumber']) =>
  edit(() =>
    api.DELETE('/cases/{case_id}/parties/{handle}/full-number', {
      params: { ...at(short.handle), query: { owner: owner?.handle } },
    }),
  )

function leave() {
  analysis.full = false
  emit('close')
}
</script>

<template>
  <ModalDialog :title="party.data ? nameAndNumber(party.data) : handle" :width="560" @close="emit('close')">
    <LoadState v-slot="{ data }" :load="party">
      <div class="stack">
        <div class="row wrap">
          <span class="chip">{{ t(`parties.${data.handle[1]}`) }} {{ data.handle }}</span>
          <span class="grow" />
          <RouterLink v-if="handle[1] !== 'A'" :to="{ name: 'records', query: { [side]: handle } }" @click="leave">
            {{ t('page.records') }}
          </RouterLink>
          <RouterLink :to="{ name: 'graph', query: { parties: handle } }" @click="leave">
            {{ t('page.graph') }}
          </RouterLink>
        </div>
        <div class="row">
          <FormField class="grow" :label="t('parties.name')"><PartyField :party="data" field="name" /></FormField>
          <FormField :label="t('parties.tag')" :width="160"><PartyField :party="data" field="tag" /></FormField>
        </div>
        <section v-if="held.length" class="stack tight">
          <h3>{{ t('parties.holds') }}</h3>
          <div v-for="one in held" :key="one.handle" class="row">
            <button class="link" @click="current.showParty(one.handle)">{{ one.number }}</button>
            <span class="grow muted small">{{ t(`parties.${one.handle[1]}`) }} {{ one.handle }}</span>
            <NButton v-if="held.length > 1" size="tiny" quaternary @click="part(one.handle)">
              {{ t('parties.part') }}
            </NButton>
          </div>
        </section>
        <section v-if="data.relations.length" class="stack tight">
          <h3>{{ t('graph.relations') }}</h3>
          <div v-for="({ label, other, declaredByOther }, n) in data.relations" :key="n" class="row">
            <button class="link" @click="current.showParty(other.handle)">{{ nameAndNumber(other) }}</button>
            <span class="muted">{{ declaredByOther ? t('parties.declared', { label }) : label }}</span>
          </div>
        </section>
        <section v-if="data.shortNumbers.length" class="stack tight">
          <h3>{{ t('parties.short') }}</h3>
          <div v-for="(one, n) in data.shortNumbers" :key="n" class="row">
            <span>{{ one.short.number }} → {{ one.full.number }}</span>
            <span class="grow muted small">
              {{ one.owner && t('parties.onlyFor', { owner: nameAndNumber(one.owner) }) }}
            </span>
            <NButton size="tiny" quaternary @click="unmap(one)">{{ t('common.remove') }}</NButton>
          </div>
        </section>
        <FormField v-else-if="data.handle[1] === 'N' && data.number!.length < 9" :label="t('parties.fullNumber')">
          <div class="row">
            <NInput v-model:value="fullNumber" :placeholder="t('parties.number')" />
            <NButton :disabled="!fullNumber" @click="map">{{ t('common.save') }}</NButton>
          </div>
        </FormField>
        <FormField :label="t('parties.same')">
          <div class="row">
            <PartyPicker v-model="same" among="PNA" />
            <NButton :disabled="!same.length" @click="join">{{ t('parties.join') }}</NButton>
          </div>
        </FormField>
      </div>
    </LoadState>
  </ModalDialog>
</template>
