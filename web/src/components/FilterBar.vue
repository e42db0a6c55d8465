<script setup lang="ts">
import { NButton } from 'naive-ui'
import { defineAsyncComponent } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'
import FormField from './FormField.vue'
import PartyPicker from './PartyPicker.vue'

// The calendar is a fifth of the app's code, and no page needs it to ask for its rows.
const PeriodFields = defineAsyncComponent(() => import('./PeriodFields.vue'))
/** Offers the sides that `query` has, and its period. It writes to `query`, which is the address. */
defineProps<{
  query: { startDate: string | null; endDate: string | null; subjects?: string[]; others?: string[] }
  accounts?: boolean
}>()
const [route, router] = [useRoute(), useRouter()]
</script>

<template>
  <div class="card filters" role="search">
    <FormField v-if="query.subjects" :label="t('filter.subjects')" :width="220">
      <PartyPicker v-model="query.subjects" :among="accounts ? 'PA' : 'subjects'" />
    </FormField>
    <FormField v-if="query.others" :label="t('filter.others')" :width="220">
      <PartyPicker v-model="query.others" :among="accounts ? 'PA' : 'PN'" />
    </FormField>
    <slot name="first" />
    <div style="width: 256px"><PeriodFields v-model:start="query.startDate" v-model:end="query.endDate" /></div>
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
