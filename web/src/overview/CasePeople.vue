<script setup lang="ts">
import { Building2, UserRound } from 'lucide-vue-next'
import { computed, ref } from 'vue'
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'
import PersonLink from '@/person/PersonLink.vue'
import { kindName } from '@/shell/declared'

const props = defineProps<{ people: Schemas['CasePerson'][]; total: number }>()
const FIRST = 12
const all = ref(false)
const shown = computed(() => (all.value ? props.people : props.people.slice(0, FIRST)))
</script>

<template>
  <section class="card">
    <div class="card-head">
      <h2 class="grow">{{ t('overview.people') }}</h2>
      <RouterLink :to="{ name: 'parties' }">{{ t('overview.allPeople') }}</RouterLink>
    </div>
    <ul>
      <li v-for="person in shown" :key="person.handle" class="row">
        <component :is="person.organisation ? Building2 : UserRound" :size="16" class="muted" />
        <div class="grow">
          <PersonLink :party="person" />
          <div class="muted small">{{ person.records.map(kindName).join(' · ') || t('overview.noOwnRecords') }}</div>
        </div>
        <span v-if="person.storyline" class="chip nowrap">
          {{ t('overview.inStoryline', { n: person.storyline }) }}
        </span>
      </li>
      <li v-if="shown.length < people.length">
        <button class="link" @click="all = true">{{ t('person.showMore') }}</button>
      </li>
      <li v-else-if="people.length < total" class="muted small">
        {{ t('common.cut', { shown: people.length, total }) }}
      </li>
    </ul>
  </section>
</template>

<style scoped>
ul {
  margin: 0;
  padding: 6px 14px;
  list-style: none;
  overflow-wrap: anywhere;
}
li {
  gap: 10px;
  padding: 5px 0;
  line-height: 1.4;
}
</style>
