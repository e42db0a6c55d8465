<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

/** The import's number, the sheet and the row. */
const props = defineProps<{ place: number[] }>()
const { path } = useCase()
const original = useLoad(() => {
  const [importNo, sheet, row] = props.place
  return ask(api.GET('/cases/{case_id}/original-row', { params: { path, query: { importNo, sheet, row } } }))
})
</script>

<template>
  <LoadState v-slot="{ data }" :load="original">
    <div class="stack tight original">
      <p class="muted small">
        {{ t('imports.originalRow') }} · {{ data.filename }} {{ data.sheet }} · {{ t('imports.row', { n: data.row }) }}
      </p>
      <dl>
        <div v-for="(cell, at) in data.cells" :key="at">
          <dt class="muted small">{{ cell.title || '–' }}</dt>
          <dd>{{ cell.text || '–' }}</dd>
        </div>
      </dl>
    </div>
  </LoadState>
</template>

<style scoped>
dl {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 28px;
  margin: 0;
}
dd {
  margin: 0;
  overflow-wrap: anywhere;
}
</style>
