<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { useCase } from '@/shell/state'
import PersonProfile from './PersonProfile.vue'

const [current, route] = [useCase(), useRoute()]
// The route changes just before this page goes, and then has no handle.
const handle = computed<string>((before) => (route.name === 'person' ? `[${route.params.handle}]` : before!))
const read = (handle: string) =>
  ask(api.GET('/cases/{case_id}/parties/{handle}', { params: { path: { ...current.path, handle } } }))

/** A number or account opens its holder's page, as does a person who has since been joined with another. */
const party = useLoad(
  async () => {
    void current.version
    const asked = await read(handle.value)
    const hasHolder = asked.person && asked.person !== asked.handle && (asked.name || asked.holds.length > 1)
    return hasHolder ? read(asked.person!) : asked
  },
  () => handle.value,
)
</script>

<template>
  <PersonProfile v-if="party.data" :key="party.data.handle" :party="party.data" />
  <main v-else><LoadState :load="party" /></main>
</template>
