<script setup lang="ts">
import { NCheckbox, NInput, NSelect } from 'naive-ui'
import { ref, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import { edits } from '@/api/edits'
import { useAction } from '@/api/requests'
import { choices, t } from '@/i18n'
import { useCase } from '@/shell/state'
import { TAGS } from './tags'

/** Edits a party's name, its tag or whether it is an organisation, in place. */
const props = defineProps<{ party: Schemas['Party']; field: 'name' | 'tag' | 'organisation'; size?: 'small' }>()
const [current, action] = [useCase(), useAction()]
const name = ref(props.party.name ?? '')
watch(
  () => props.party.name,
  (stored) => (name.value = stored ?? ''),
)
let sent: string | undefined

const save = (draft: Schemas['PartyChange']) =>
  action.run(async () => {
    await api.PATCH('/cases/{case_id}/parties/{handle}', {
      params: { path: { ...current.path, handle: props.party.handle } },
      body: edits(props.party, draft, 'person'),
    })
    current.changed()
  }, t('common.saved'))

async function rename() {
  const typed = name.value.trim()
  if (typed === (props.party.name ?? '') || typed === sent) return
  sent = typed
  if (!(await save({ name: typed || null }))) sent = undefined
}
watch(
  () => props.party,
  () => (sent = undefined),
)
</script>

<template>
  <NInput
    v-if="field === 'name'"
    v-model:value="name"
    :size
    :maxlength="128"
    :placeholder="t('pairs.unnamed')"
    :input-props="{ 'aria-label': t('parties.name') }"
    @blur="rename"
    @keydown.enter="$event.isComposing || rename()"
  />
  <NCheckbox
    v-else-if="field === 'organisation'"
    :checked="party.organisation"
    @update:checked="save({ organisation: $event })"
  >
    {{ t('parties.isOrganisation') }}
  </NCheckbox>
  <NSelect
    v-else
    :value="party.tag"
    :size
    clearable
    :options="choices('tag', TAGS)"
    :placeholder="t('parties.noTag')"
    @update:value="save({ tag: $event })"
  />
</template>
