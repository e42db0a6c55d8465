<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import SignalList from '@/contacts/SignalList.vue'
import { t } from '@/i18n'
import { HANDLE } from '@/parties/types'
import { useCase } from '@/shell/state'

const props = defineProps<{ handle: string }>()
const HANDLES = new RegExp(` ?${HANDLE}`, 'g')
const current = useCase()
const findings = useLoad(() => {
  void current.version
  const path = { ...current.path, handle: props.handle }
  return ask(api.GET('/cases/{case_id}/parties/{handle}/findings', { params: { path } }))
})
</script>

<template>
  <section class="card" :aria-label="t('person.findings')">
    <div class="card-head">
      <h2>{{ t('person.findings') }}</h2>
      <span class="grow muted small">{{ t('report.notFindings') }}</span>
    </div>
    <LoadState v-slot="{ data }" :load="findings">
      <div v-if="data.leads.length" class="pad stack tight leads">
        <p v-for="{ id, status, title } in data.leads" :key="id">
          <span class="chip" :class="status">{{ t('page.leads') }} · {{ t(`lead.${status}`) }}</span>
          <RouterLink :to="{ name: 'leads', query: { status } }">{{ title.replace(HANDLES, '') }}</RouterLink>
        </p>
      </div>
      <SignalList v-if="data.signalCount" :signals="data.signals" :first="5" />
      <p v-else class="pad muted">{{ t('person.noSignals') }}</p>
      <p v-if="data.signalCount > data.signals.length" class="pad muted small">
        {{ t('common.cut', { shown: data.signals.length, total: data.signalCount }) }}
      </p>
    </LoadState>
  </section>
</template>

<style scoped>
.leads {
  border-bottom: 1px solid var(--line);
  overflow-wrap: anywhere;
}
.chip {
  margin-right: 8px;
}
</style>
