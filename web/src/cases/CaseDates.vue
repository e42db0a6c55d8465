<script setup lang="ts">
import { NDatePicker, NInput } from 'naive-ui'
import { ref } from 'vue'
import { api, ask } from '@/api/client'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import CaseList from './CaseList.vue'

const [{ path }, day, label] = [useCase(), ref<string | null>(null), ref('')]
const read = () => ask(api.GET('/cases/{case_id}/dates', { params: { path } }))
const remove = ({ day }: { day: string }) =>
  api.DELETE('/cases/{case_id}/dates/{day}', { params: { path: { ...path, day } } })

async function add() {
  await api.POST('/cases/{case_id}/dates', { params: { path }, body: { day: day.value!, label: label.value } })
  ;[day.value, label.value] = [null, '']
}
</script>

<template>
  <CaseList
    :title="t('cases.dates')"
    :hint="t('cases.datesHint')"
    :add-label="t('cases.addDate')"
    :valid="day && label.trim()"
    :read
    :add
    :remove
    :columns="[
      { name: 'day', width: '180px' },
      { name: 'label', class: 'text' },
    ]"
  >
    <FormField :label="t('cases.day')" :width="150">
      <NDatePicker v-model:formatted-value="day" value-format="yyyy-MM-dd" placeholder="2024-01-31" :actions="null" />
    </FormField>
    <FormField :label="t('cases.event')" :width="280">
      <NInput v-model:value="label" :maxlength="128" :placeholder="t('cases.eventHint')" />
    </FormField>
  </CaseList>
</template>
