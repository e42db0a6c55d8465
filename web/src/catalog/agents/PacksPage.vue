<script setup lang="ts">
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { packName, readPacks, readToolOptions, toolOptions } from '../lists'
import AddButton from '../parts/AddButton.vue'
import FormDialog from '../parts/FormDialog.vue'
import LazySelect from '../parts/LazySelect.vue'
import RowActions from '../parts/RowActions.vue'
import TextField from '../parts/TextField.vue'
import ToolChips from '../parts/ToolChips.vue'

const packs = useLoad(readPacks)
const draft = ref<Required<Schemas['NewPack']> & { id?: string }>()
const its = (id: string) => ({ params: { path: { pack_id: id } } })

function save() {
  const { id, name, description, toolNames } = draft.value!
  const body = { name, description, toolNames }
  return id ? api.PATCH('/api/ai/v1/packs/{pack_id}', { ...its(id), body }) : api.POST('/api/ai/v1/packs', { body })
}
</script>

<template>
  <PageFrame :hint="t('packs.hint')">
    <template #actions>
      <AddButton :label="t('packs.new')" @click="draft = { name: '', description: '', toolNames: [] }" />
    </template>
    <LoadState v-slot="{ data }" class="card" :load="packs">
      <table class="grid">
        <thead>
          <tr>
            <th width="26%">{{ t('common.name') }}</th>
            <th>{{ t('agents.tools') }}</th>
            <th :aria-label="t('common.actions')" />
          </tr>
        </thead>
        <tbody>
          <tr v-for="pack in data" :key="pack.id" style="height: 44px">
            <td class="text">
              <h3>{{ packName(pack) }}</h3>
              <p class="muted small">{{ pack.description }}</p>
            </td>
            <td><ToolChips :codes="pack.toolNames" /></td>
            <td class="figure">
              <span v-if="pack.builtin" class="muted small">{{ t('catalog.builtin') }}</span>
              <RowActions
                v-else
                :name="pack.name"
                :warning="t('packs.deleteWarning')"
                :remove="() => api.DELETE('/api/ai/v1/packs/{pack_id}', its(pack.id))"
                @edit="draft = { ...pack }"
                @removed="packs.reload"
              />
            </td>
          </tr>
        </tbody>
      </table>
    </LoadState>
    <FormDialog
      v-if="draft"
      :title="t(draft.id ? 'catalog.edit' : 'packs.new')"
      :width="600"
      :valid="draft.name.trim()"
      :save
      @saved="packs.reload"
      @close="draft = undefined"
    >
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.description" :label="t('catalog.description')" :max="2000" />
      <LazySelect
        v-model="draft.toolNames"
        :label="t('agents.tools')"
        :hint="t('packs.toolsHint')"
        :known="toolOptions(draft.toolNames)"
        :read="() => readToolOptions('base', 'mcp')"
      />
    </FormDialog>
  </PageFrame>
</template>
