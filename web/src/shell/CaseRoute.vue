<script setup lang="ts">
import { computed, onUnmounted, ref, watch } from 'vue'
import { useRoute } from 'vue-router'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { suggestLanguage, t } from '@/i18n'
import CaseLayout from './CaseLayout.vue'
import { declared } from './declared'
import { useMembershipWatch } from './membership'
import { openCase } from './state'

const route = useRoute()
const id = computed(() => String(route.params.caseId))
const version = ref(0)

async function allSubjects(path: { case_id: string }) {
  const subjects: Schemas['Subject'][] = []
  for (let page = 1; ; page++) {
    const found = await ask(api.GET('/cases/{case_id}/subjects', { params: { path, query: { page, limit: 1500 } } }))
    subjects.push(...found.records)
    if (page >= found.pages) return subjects
  }
}

const load = useLoad(
  async () => {
    const [path, asOf] = [{ case_id: id.value }, version.value]
    const [info, subjects, declarations] = await Promise.all([
      ask(api.GET('/cases/{case_id}', { params: { path } })),
      allSubjects(path),
      declared.value ?? ask(api.GET('/cases/{case_id}/declarations', { params: { path } })),
    ])
    declared.value = declarations
    return { info, subjects, version: asOf }
  },
  () => id.value,
)
watch(
  () => load.data?.info,
  (info) => {
    openCase.value = info
    if (info) suggestLanguage(info.language)
  },
)
useMembershipWatch(
  () => load.data?.info.id,
  () => {
    load.data = undefined
    load.reload()
  },
)
onUnmounted(() => (openCase.value = undefined))
</script>

<template>
  <CaseLayout v-if="load.data?.info.id === id" :key="id" v-bind="load.data" @changed="version++" />
  <main v-else>
    <LoadState :load="load">
      <template #failed>
        <RouterLink to="/">{{ t('common.toCases') }}</RouterLink>
      </template>
    </LoadState>
  </main>
</template>
