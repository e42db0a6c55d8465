<script setup lang="ts">
import { BookOpen } from 'lucide-vue-next'
import { computed, ref } from 'vue'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { readBases } from '../lists'
import AddButton from '../parts/AddButton.vue'
import FormDialog from '../parts/FormDialog.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import TextField from '../parts/TextField.vue'
import BaseDocuments from './BaseDocuments.vue'
import BaseSearch from './BaseSearch.vue'

const [bases, query] = [useLoad(readBases), useQuery({ base: '' })]
const draft = ref<{ id?: string; name: string; description: string }>()
const base = computed(() => bases.data?.find(({ id }) => id === query.base) ?? bases.data?.[0])
const entries = computed(() =>
  (bases.data ?? []).map(({ id, name, documents }) => ({ id, name, note: t('knowledge.count', { n: documents }) })),
)
const its = (id: string) => ({ params: { path: { base_id: id } } })

async function save() {
  const { id, name, description } = draft.value!
  if (id) await api.PATCH('/api/ai/v1/knowledge-bases/{base_id}', { ...its(id), body: { name, description } })
  else query.base = (await ask(api.POST('/api/ai/v1/knowledge-bases', { body: { name, description } }))).id
}
</script>

<template>
  <PageFrame :hint="t('knowledge.hint')">
    <template #actions>
      <AddButton admin :label="t('knowledge.new')" @click="draft = { name: '', description: '' }" />
    </template>
    <LoadState :load="bases">
      <EmptyState
        v-if="!base"
        class="card"
        :icon="BookOpen"
        :title="t('knowledge.none')"
        :hint="t('knowledge.noneHint')"
      />
      <SplitView v-else :entries :chosen="base.id" :label="t('catalog.knowledge')" @choose="query.base = $event">
        <BaseDocuments :key="base.id" :base @changed="bases.reload">
          <RowActions
            :name="base.name"
            :warning="t('knowledge.deleteWarning')"
            :remove="() => api.DELETE('/api/ai/v1/knowledge-bases/{base_id}', its(base!.id))"
            @edit="draft = { ...base }"
            @removed="bases.reload"
          />
        </BaseDocuments>
        <BaseSearch v-if="base.documents" :base />
      </SplitView>
    </LoadState>
    <FormDialog
      v-if="draft"
      :title="t(draft.id ? 'catalog.edit' : 'knowledge.new')"
      :valid="draft.name.trim()"
      :save
      @saved="bases.reload"
      @close="draft = undefined"
    >
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.description" :label="t('catalog.description')" :max="2000" />
    </FormDialog>
  </PageFrame>
</template>
