<script setup lang="ts">
import { NSelect } from 'naive-ui'
import type { Schemas } from '@/api/client'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'

const props = defineProps<{ question: Schemas['CodeQuestion'] }>()
const codes = defineModel<Record<string, Record<string, string>>>({ required: true })

const meaning = (code: string) => codes.value[props.question.field]?.[code] ?? props.question.answers[code] ?? null
function choose(code: string, said: string) {
  const { field } = props.question
  codes.value = { ...codes.value, [field]: { ...codes.value[field], [code]: said } }
}
</script>

<template>
  <h3>{{ t('imports.codes') }} · {{ question.title }}</h3>
  <div class="fields">
    <FormField v-for="code in question.values" :key="code" :label="code">
      <NSelect
        :value="meaning(code)"
        :status="meaning(code) ? undefined : 'warning'"
        :options="question.meanings"
        :consistent-menu-width="false"
        placeholder="–"
        @update:value="choose(code, $event)"
      />
    </FormField>
  </div>
</template>
