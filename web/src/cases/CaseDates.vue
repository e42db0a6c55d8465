<script setup lang="ts">
import { NButton, NDatePicker, NInput } from 'naive-ui'
import { ref } from 'vue'
import { api, ask } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

const [{ path }, action, day, label] = [useCase(), useAction(), ref<string | null>(null), ref('')]
const dates = useLoad(() => ask(api.GET('/cases/{case_id}/dates', { params: { path } })))

const add = () =>
  action.run(async () => {
    await api.POST('/cases/{case_id}/dates', { params: { path }, body: { day: day.value!, label: label.value } })
    ;[day.value, label.value] = [null, '']
    dates.reload()
  })

const remove = (day: string) =>
  action.run(async () => {
    await api.DELETE('/cases/{case_id}/dates/{day}', { params: { path: { ...path, day } } })
    dates.reload()
  })
</script>

<template>
  <section class="card">
    <div class="card-head">
      <h2>{{ t('cases.dates') }}</h2>
      <span class="muted small">{{ t('cases.datesHint') }}</span>
    </div>
    <LoadState v-slot="{ data }" :load="dates">
      <table class="grid">
        <tbody>
          <tr v-for="one in data" :key="one.day">
            <td style="width: 180px">{{ one.day }}</td>
            <td class="text">{{ one.label }}</td>
            <td class="figure">
              <button class="link" @click="remove(one.day)">{{ t('common.remove') }}</button>
            </td>
          </tr>
        </tbody>
      </table>
    </LoadState>
    <form class="filters" @submit.prevent="add">
      <FormField :label="t('cases.day')" :width="150">
        <NDatePicker v-model:formatted-value="day" value-format="yyyy-MM-dd" placeholder="2024-01-31" :actions="null" />
      </FormField>
      <FormField :label="t('cases.event')" :width="280">
        <NInput v-model:value="label" :maxlength="128" :placeholder="t('cases.eventHint')" />
      </FormField>
      <NButton attr-type="submit" :disabled="!day || !label.trim()">{{ t('cases.addDate') }}</NButton>
    </form>
  </section>
</template>
