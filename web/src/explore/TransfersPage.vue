<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed } from 'vue'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FilterBar from '@/components/FilterBar.vue'
import FormField from '@/components/FormField.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import TableCard from './TableCard.vue'

const query = useQuery({ ...OF_PAIRS, direction: null as string | null, view: 'counterparty' })
const asked = computed(() => {
  const { view, ...filters } = query
  return view === 'each'
    ? { table: 'transfers/records' as const, query: filters }
    : { table: 'transfers/totals' as const, query: { ...filters, by: view } }
})
</script>

<template>
  <PageFrame :hint="t('transfers.hint')">
    <FilterBar :query accounts>
      <FormField :label="t('records.direction')" :width="110">
        <NSelect
          v-model:value="query.direction"
          clearable
          :options="choices('transfers', ['out', 'in'])"
          :placeholder="t('common.all')"
        />
      </FormField>
    </FilterBar>
    <TableCard v-model:page="query.page" v-bind="asked">
      <ChoiceButtons
        v-model="query.view"
        :label="t('records.view')"
        :options="choices('transfers', ['counterparty', 'month', 'each'])"
      />
    </TableCard>
  </PageFrame>
</template>
