<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { watch } from 'vue'
import { api, ask, explain, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import { optionsOf } from '../lists'

/** One of the user's cases: the first, until another is chosen. */
const value = defineModel<string | null>({ required: true })
const cases = useLoad(async () => {
  const all: Schemas['Case'][] = []
  for (let page = 1; ; page++) {
    const found = await ask(api.GET('/cases', { params: { query: { page, limit: 100 } } }))
    all.push(...found.records)
    if (page >= found.pages) return all
  }
})
watch(
  () => cases.data,
  (all) => (value.value ??= all?.[0]?.id ?? null),
)
</script>

<template>
  <FormField :label="t('calls.case')" :width="240" :hint="cases.error ? explain(cases.error) : undefined">
    <NSelect
      v-model:value="value"
      filterable
      :options="optionsOf(cases.data)"
      :loading="cases.loading"
      :fallback-option="false"
      :placeholder="cases.data?.length === 0 ? t('calls.noCase') : ''"
    />
  </FormField>
</template>
