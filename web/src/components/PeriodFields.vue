<script setup lang="ts">
import { NDatePicker } from 'naive-ui'
import { t } from '@/i18n'
import FormField from './FormField.vue'

const start = defineModel<string | null>('start', { required: true })
const end = defineModel<string | null>('end', { required: true })
// The picker throws on a day that it cannot read, and the address may hold anything.
const day = (text: string | null) => (text && new Date(text).toJSON()?.slice(0, 10) === text ? text : null)
const common = { valueFormat: 'yyyy-MM-dd', clearable: true, actions: null }
</script>

<template>
  <div class="row">
    <FormField :label="t('filter.from')" :width="124">
      <NDatePicker
        v-bind="common"
        :formatted-value="day(start)"
        :placeholder="t('filter.anyDay')"
        @update:formatted-value="start = $event"
      />
    </FormField>
    <FormField :label="t('filter.to')" :width="124">
      <NDatePicker
        v-bind="common"
        :formatted-value="day(end)"
        :placeholder="t('filter.anyDay')"
        @update:formatted-value="end = $event"
      />
    </FormField>
  </div>
</template>
