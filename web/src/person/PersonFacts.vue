<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import PartyLink from '@/components/PartyLink.vue'
import { t } from '@/i18n'
import { nameOf, numberOf } from '@/parties/describe'
import PartyWhere from '@/parties/PartyWhere.vue'
import { typeName, typeOf } from '@/parties/types'
import PersonLink from './PersonLink.vue'

const props = defineProps<{ party: Schemas['PartyDetail'] }>()
const held = computed(() => {
  const types = [...new Set(props.party.holds.map(typeName))]
  return types.map((type) => ({ type, all: props.party.holds.filter((one) => typeName(one) === type) }))
})

function sentence({ other, label, declaredByOther }: Schemas['Relation']) {
  const [one, second] = (declaredByOther ? [other, props.party] : [props.party, other]).map(nameOf)
  return t('parties.isOf', { one, other: second, value: label || t('parties.relation') })
}
</script>

<template>
  <section class="card pad stack">
    <div class="row wrap">
      <span class="chip">{{ typeName(party) }}</span>
      <span v-if="party.tag" class="chip explained">{{ t(`tag.${party.tag}`) }}</span>
    </div>
    <PartyWhere :party />
    <div v-for="{ type, all } in held" :key="type">
      <h2 class="muted small">{{ type }}</h2>
      <p v-for="one in all" :key="one.handle">
        <PartyLink :handle="one.handle">{{ numberOf(one) }}</PartyLink>
      </p>
    </div>
    <div v-if="typeOf(party.handle).personal">
      <h2 class="muted small">{{ t('person.relations') }}</h2>
      <p v-for="(one, at) in party.relations" :key="at">
        <PersonLink :party="one.other">{{ sentence(one) }}</PersonLink>
      </p>
      <p v-if="!party.relations.length" class="muted">{{ t('person.noRelations') }}</p>
    </div>
  </section>
</template>

<style scoped>
section {
  overflow-wrap: anywhere;
}
h2 {
  font-weight: 400;
}
</style>
