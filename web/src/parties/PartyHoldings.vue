<script setup lang="ts">
import { NButton } from 'naive-ui'
import { api, ask, type Schemas } from '@/api/client'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import { numberOf } from './describe'
import { useEditing } from './editing'
import { typeName } from './types'

const props = defineProps<{ party: Schemas['PartyDetail'] }>()
const [current, { at, edit }] = [useCase(), useEditing()]

function part({ handle, person }: Schemas['Party'], alone: boolean) {
  const [params, held] = [{ ...at(handle), query: { alone, expected: person } }, props.party.holds.length]
  return edit(
    () => ask(api.POST('/cases/{case_id}/parties/{handle}/part', { params })),
    (now) => t(now.person === person && now.holds.length === held ? 'parties.nothingParted' : 'common.saved'),
  )
}
</script>

<template>
  <section class="stack tight">
    <h3>{{ t('parties.holds') }}</h3>
    <div v-for="one in party.holds" :key="one.handle" class="row">
      <button class="link" @click="current.showParty(one.handle)">{{ numberOf(one) }}</button>
      <span class="grow muted small">{{ typeName(one) }}</span>
      <NButton v-if="party.holds.length > 1" size="tiny" quaternary @click="part(one, false)">
        {{ t('parties.part') }}
      </NButton>
      <NButton size="tiny" quaternary @click="part(one, true)">{{ t('parties.partAlone') }}</NButton>
    </div>
    <p v-if="party.holds.length > 1" class="muted small">{{ t('parties.partHint') }}</p>
  </section>
</template>
