<script setup lang="ts">
import { NButton } from 'naive-ui'
import { defineAsyncComponent } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'
import { declared } from '@/shell/declared'
import FormField from './FormField.vue'
import PartyPicker from './PartyPicker.vue'

// The calendar is a fifth of the app's code, and no page needs it to ask for its rows.
const PeriodFields = defineAsyncComponent(() => import('./PeriodFields.vue'))
/** Offers the sides that `query` has, and its period. It writes to `query`, which is the address. */
defineProps<{
  query: { startDate?: string | null; endDate?: string | null; subjects?: string[]; others?: string[]; page: number }
  /** The analysis whose types of party the sides take. By default they are the subjects and any contact. */
  of?: string
  onlyPeriod?: boolean
}>()
const [route, router] = [useRoute(), useRouter()]
const letters = (name: string) => declared.value!.analyses.find((one) => one.name === name)!.partyLetters
</script>

<template>
  <div class="card filters" role="search">
    <FormField v-if="query.subjects && !onlyPeriod" :label="t('filter.subjects')" :width="220">
      <PartyPicker v-model="query.subjects" :among="of ? letters(of) : 'subjects'" />
    </FormField>
    <FormField v-if="query.others && !onlyPeriod" :label="t('filter.others')" :width="220">
      <PartyPicker v-model="query.others" :among="letters(of ?? 'calls/records')" />
    </FormField>
    <slot name="first" />
    <div v-if="query.startDate !== undefined && query.endDate !== undefined" style="width: 256px">
      <PeriodFields v-model:start="query.startDate" v-model:end="query.endDate" />
    </div>
    <slot />
    <NButton
      v-if="Object.keys(route.query).some((name) => name !== 'page')"
      quaternary
      @click="router.replace({ query: {} })"
    >
      {{ t('common.reset') }}
    </NButton>
  </div>
</template>
