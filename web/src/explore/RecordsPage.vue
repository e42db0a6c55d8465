<script setup lang="ts">
import { NSelect } from 'naive-ui'
import FilterBar from '@/components/FilterBar.vue'
import { formatted } from '@/components/format'
import FormField from '@/components/FormField.vue'
import PageFrame from '@/components/PageFrame.vue'
import { OF_PAIRS, useQuery } from '@/components/query'
import { choices, t } from '@/i18n'
import TableCard from './TableCard.vue'

const query = useQuery({
  ...OF_PAIRS,
  kind: null as string | null,
  direction: null as string | null,
  hours: [] as string[],
})
const hours = Array.from({ length: 24 }, (_, hour) => ({ value: String(hour), label: formatted(hour, 'hour') }))
</script>

<template>
  <PageFrame :hint="t('records.hint')">
    <FilterBar :query>
      <FormField :label="t('signals.kind')" :width="90">
        <NSelect
          v-model:value="query.kind"
          clearable
          :options="choices('records', ['call', 'text'])"
          :placeholder="t('common.all')"
        />
      </FormField>
      <FormField :label="t('records.direction')" :width="110">
        <NSelect
          v-model:value="query.direction"
          clearable
          :options="choices('records', ['out', 'in'])"
          :placeholder="t('common.all')"
        />
      </FormField>
      <FormField :label="t('records.hours')" :width="150">
        <NSelect
          v-model:value="query.hours"
          multiple
          clearable
          :max-tag-count="1"
          :options="hours"
          :placeholder="t('common.all')"
        />
      </FormField>
    </FilterBar>
    <TableCard v-model:page="query.page" table="calls/records" :query :title="t('records.title')" />
  </PageFrame>
</template>
