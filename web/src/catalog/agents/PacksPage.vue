<script setup lang="ts">
import { api } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { packName, readPacks, readToolOptions, toolOptions } from '../lists'
import LazySelect from '../parts/LazySelect.vue'
import ListPage from '../parts/ListPage.vue'
import RowActions from '../parts/RowActions.vue'
import TextField from '../parts/TextField.vue'
import ToolChips from '../parts/ToolChips.vue'

const packs = useLoad(readPacks)
const blank = { name: '', description: '', toolNames: [] as string[] }
const its = (id: string) => ({ params: { path: { pack_id: id } } })
const create = (body: typeof blank) => api.POST('/api/ai/v1/packs', { body })
const update = (id: string, body: typeof blank) => api.PATCH('/api/ai/v1/packs/{pack_id}', { ...its(id), body })
</script>

<template>
  <ListPage texts="packs" :blank :needs="['name']" :create :update :width="600" @saved="packs.reload">
    <template #default="{ edit }">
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
                  @edit="edit(pack)"
                  @removed="packs.reload"
                />
              </td>
            </tr>
          </tbody>
        </table>
      </LoadState>
    </template>
    <template #form="{ draft }">
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.description" :label="t('catalog.description')" :max="2000" />
      <LazySelect
        v-model="draft.toolNames"
        :label="t('agents.tools')"
        :hint="t('packs.toolsHint')"
        :known="toolOptions(draft.toolNames)"
        :read="() => readToolOptions('base', 'mcp')"
      />
    </template>
  </ListPage>
</template>
