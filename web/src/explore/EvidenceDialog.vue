<script setup lang="ts">
import { NAlert } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import { api, ask, type Schemas, type Source } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FactTable from '@/components/FactTable.vue'
import LoadState from '@/components/LoadState.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import PageTurner from '@/components/PageTurner.vue'
import TableExport from '@/components/TableExport.vue'
import { t, tOr } from '@/i18n'
import KeepAsLead from '@/leads/KeepAsLead.vue'
import KeepRows from '@/leads/KeepRows.vue'
import { kindName } from '@/shell/declared'
import { useCase } from '@/shell/state'

const props = defineProps<{ source: Source; title?: string }>()
const current = useCase()
const kind = computed(() => props.source.records ?? 'calls')
const page = ref(1)
const sort = ref<string | null>(null)
const selected = shallowRef<Schemas['Row'][]>([])
const evidence = useLoad(() => {
  void current.version
  return ask(
    api.POST('/cases/{case_id}/evidence', {
      params: { path: current.path },
      body: { source: props.source, page: page.value, limit: 12, sort: sort.value },
    }),
  )
})
</script>

<template>
  <ModalDialog :title="tOr(`evidence.${kind}`, kindName(kind))" :width="1240">
    <div class="stack">
      <div class="row">
        <p class="grow" style="overflow-wrap: anywhere">{{ title }}</p>
        <KeepRows v-if="selected.length" v-model="selected" :title />
        <KeepAsLead v-else-if="evidence.data?.total" :sources="[source]" :title />
        <TableExport table="evidence" :query="{ source, sort }" :disabled="!evidence.data?.total" />
      </div>
      <NAlert v-if="evidence.data?.withdrawn" type="warning" :bordered="false">{{ t('evidence.withdrawn') }}</NAlert>
      <NAlert v-if="evidence.data?.predates" type="info" :bordered="false">{{ t('evidence.predates') }}</NAlert>
      <LoadState class="card" :load="evidence" :empty="!evidence.data?.total">
        <template #empty><EmptyState :title="t('evidence.none')" /></template>
        <template #default="{ data }">
          <FactTable
            v-model:selected="selected"
            :columns="data.columns"
            :rows="data.records"
            :parties="data.parties"
            single
            sortable
            :sort
            @update:sort="((sort = $event ?? null), (page = 1))"
          />
          <PageTurner v-model="page" :of="data">{{ t('common.zone', { zone: current.info.timezone }) }}</PageTurner>
        </template>
      </LoadState>
    </div>
  </ModalDialog>
</template>
