<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import SignalList from '@/contacts/SignalList.vue'
import { t } from '@/i18n'
import { typeOf } from '@/parties/types'
import PersonLink from '@/person/PersonLink.vue'

const props = defineProps<{ line: Schemas['StorylineView']; place: number }>()
/** Somebody with several numbers and accounts is named once. */
const people = computed(() =>
  props.line.parties.filter(({ name }, at, all) => !name || all.findIndex((one) => one.name === name) === at),
)
</script>

<template>
  <article class="card" :class="line.level">
    <header class="stack tight">
      <div class="row wrap">
        <span class="muted nowrap">{{ t('overview.inStoryline', { n: place }) }}</span>
        <span class="chip" :class="line.level">● {{ t(`level.${line.level}`) }}</span>
        <RouterLink
          v-if="line.status"
          :to="{ name: 'leads', query: { status: line.status } }"
          class="chip"
          :class="line.status"
        >
          {{ t(`lead.${line.status}`) }}
        </RouterLink>
        <RouterLink v-else-if="line.leads.length" :to="{ name: 'leads' }" class="chip">
          {{ t('page.leads') }}
        </RouterLink>
        <span class="grow" />
        <span class="muted small">{{ t('overview.signalCount', { n: line.signals.length }) }}</span>
      </div>
      <h3>{{ line.title }}</h3>
      <div class="row wrap people">
        <PersonLink v-for="party in people" :key="party.handle" :party>
          <template v-if="!party.name">
            <span class="muted small">{{ t(`parties.type.${typeOf(party.handle).kind}`) }}</span>
            {{ party.number }}
          </template>
        </PersonLink>
      </div>
    </header>
    <SignalList :signals="line.signals" :first="place === 1 ? 5 : 2" />
  </article>
</template>

<style scoped>
article {
  border-left: 3px solid #b9c3ce;
}
article.high {
  border-left-color: var(--high);
}
article.medium {
  border-left-color: #d9982f;
}
header {
  padding: 12px 14px;
  border-bottom: 1px solid var(--line);
}
h3 {
  font-size: 15px;
  overflow-wrap: anywhere;
}
.people {
  gap: 6px;
}
.people > * {
  padding: 1px 10px;
  border: 1px solid var(--line);
  border-radius: 12px;
  overflow-wrap: anywhere;
}
.people > a:hover {
  border-color: var(--accent);
}
</style>
