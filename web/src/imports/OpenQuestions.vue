<script setup lang="ts">
import { computed } from 'vue'
import { useAction } from '@/api/requests'
import DataTable, { type TableColumn } from '@/components/DataTable.vue'
import PageTurner from '@/components/PageTurner.vue'
import { t } from '@/i18n'
import { type Imports, question, type Receipt } from './imports'

const props = defineProps<{ imports: Imports }>()
defineEmits<{ open: [id: string] }>()
const action = useAction()
const failed = computed(() => props.imports.failed.data)
const columns: TableColumn<Receipt>[] = [
  { name: 'filename', class: 'text', width: '32%' },
  { name: 'message', class: 'muted', text: question },
]
</script>

<template>
  <section v-if="failed?.total" class="card questions">
    <div class="card-head">
      <h2>{{ t('imports.open', { n: failed.total }) }}</h2>
      <p class="muted grow">{{ t('imports.openHint') }}</p>
    </div>
    <DataTable :rows="failed.records" :columns :row-key="(row) => row.id">
      <template #actions="{ row }">
        <span class="row" style="justify-content: end; gap: 14px">
          <button class="link" @click="$emit('open', row.id)">
            {{ t(row.needs ? 'imports.answer' : 'imports.look') }}
          </button>
          <button class="link" @click="imports.askToDiscard(action, row)">{{ t('imports.discard') }}</button>
        </span>
      </template>
    </DataTable>
    <PageTurner v-if="failed.pages > 1" v-model="imports.failedPage" :of="failed" />
  </section>
</template>
