<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import PartyPicker from '@/components/PartyPicker.vue'
import { choices, t } from '@/i18n'
import { useCase } from '@/shell/state'
import { nameOf } from './describe'
import { useEditing } from './editing'
import { PERSONAL } from './types'

type Relation = Schemas['Relation']
const props = defineProps<{ party: Schemas['PartyDetail'] }>()
const [current, { at, edit }] = [useCase(), useEditing()]
const editing = shallowRef<Relation | 'new'>()
const [label, chosen, describes] = [ref(''), ref<string[]>([]), ref<'other' | 'this'>('other')]
const other = computed({ get: () => chosen.value, set: (handles) => (chosen.value = handles.slice(-1)) })

/** The one whom the label describes comes first. */
const ordered = <T,>(ours: T, theirs: T, byOther: boolean) => (byOther ? [theirs, ours] : [ours, theirs])
const endsOf = (one: Relation) => ordered(props.party.handle, one.other.handle, one.declaredByOther)

function sentence(one: Relation) {
  const [first, second] = ordered<Schemas['Party']>(props.party, one.other, one.declaredByOther).map(nameOf)
  return t('parties.isOf', { one: first, other: second, value: one.label || t('parties.relation') })
}

function open(one: Relation | 'new') {
  editing.value = one
  label.value = one === 'new' ? '' : one.label
  chosen.value = []
}

async function save() {
  const old = editing.value === 'new' ? undefined : editing.value
  const [first, second] = old ? endsOf(old) : ordered(props.party.handle, chosen.value[0], describes.value === 'other')
  const body = { other: second, label: label.value, replaces: old?.label }
  if (await edit(() => api.POST('/cases/{case_id}/parties/{handle}/relations', { params: at(first), body })))
    editing.value = undefined
}

function remove(one: Relation) {
  const [first, second] = endsOf(one)
  const params = { ...at(first), query: { other: second, label: one.label } }
  return edit(() => api.DELETE('/cases/{case_id}/parties/{handle}/relations', { params }))
}
</script>

<template>
  <section class="stack tight">
    <div class="row">
      <h3 class="grow">{{ t('graph.relations') }}</h3>
      <NButton size="tiny" quaternary @click="open('new')">{{ t('parties.relate') }}</NButton>
    </div>
    <div v-for="one in party.relations" :key="[...endsOf(one), one.label].join()" class="row">
      <span class="grow">
        <button class="link sentence" @click="current.showParty(one.other.handle)">{{ sentence(one) }}</button>
      </span>
      <NButton size="tiny" quaternary @click="open(one)">{{ t('parties.correct') }}</NButton>
      <NButton size="tiny" quaternary @click="remove(one)">{{ t('common.remove') }}</NButton>
    </div>
    <div v-if="editing" class="card pad stack tight">
      <template v-if="editing === 'new'">
        <FormField :label="t('parties.relatedTo')">
          <PartyPicker v-model="other" :among="PERSONAL" :except="party" />
        </FormField>
        <ChoiceButtons
          v-model="describes"
          :label="t('parties.direction')"
          :options="choices('parties.describes', ['other', 'this'])"
        />
      </template>
      <p v-else class="muted">{{ sentence(editing) }}</p>
      <FormField :label="t('parties.label')">
        <div class="row">
          <NInput v-model:value="label" :maxlength="128" :placeholder="t('parties.labelHint')" />
          <NButton type="primary" :disabled="!label.trim() || (editing === 'new' && !chosen.length)" @click="save">
            {{ t('common.save') }}
          </NButton>
          <NButton @click="editing = undefined">{{ t('common.cancel') }}</NButton>
        </div>
      </FormField>
    </div>
  </section>
</template>

<style scoped>
.sentence {
  text-align: left;
  white-space: normal;
  overflow-wrap: anywhere;
}
</style>
