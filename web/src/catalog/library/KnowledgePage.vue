<script setup lang="ts">
import { BookOpen } from 'lucide-vue-next'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { readBases } from '../lists'
import ListPage from '../parts/ListPage.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import TextField from '../parts/TextField.vue'
import BaseDocuments from './BaseDocuments.vue'
import BaseSearch from './BaseSearch.vue'

const [bases, query] = [useLoad(readBases), useQuery({ base: '' })]
const blank = { name: '', description: '' }
const entry = ({ name, documents }: Schemas['KnowledgeBase']) => ({
  name,
  note: t('knowledge.count', { n: documents }),
})
const its = (id: string) => ({ params: { path: { base_id: id } } })
const create = async (body: typeof blank) =>
  (query.base = (await ask(api.POST('/api/ai/v1/knowledge-bases', { body }))).id)
const update = (id: string, body: Partial<typeof blank>) =>
  api.PATCH('/api/ai/v1/knowledge-bases/{base_id}', { ...its(id), body })
</script>

<template>
  <ListPage texts="knowledge" admin :blank :needs="['name']" :create :update @saved="bases.reload">
    <template #default="{ edit }">
      <SplitView
        v-slot="{ row: base }"
        v-model="query.base"
        texts="knowledge"
        :load="bases"
        :entry
        :icon="BookOpen"
        :label="t('catalog.knowledge')"
      >
        <BaseDocuments :base @changed="bases.reload">
          <RowActions
            :name="base.name"
            :warning="t('knowledge.deleteWarning')"
            :remove="() => api.DELETE('/api/ai/v1/knowledge-bases/{base_id}', its(base.id))"
            @edit="edit(base)"
            @removed="bases.reload"
          />
        </BaseDocuments>
        <BaseSearch v-if="base.documents" :base />
      </SplitView>
    </template>
    <template #form="{ draft }">
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.description" :label="t('catalog.description')" :max="2000" />
    </template>
  </ListPage>
</template>
