<script setup lang="ts">
import { NCheckbox, NInputNumber, NTag } from 'naive-ui'
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import FilterSelect from '@/components/FilterSelect.vue'
import FormField from '@/components/FormField.vue'
import PartyPicker from '@/components/PartyPicker.vue'
import TextFilter from '@/components/TextFilter.vue'
import { t } from '@/i18n'
import { optionsOf, say } from '@/shell/declared'

const props = defineProps<{ filter: Schemas['FilterView']; among: string }>()
const value = defineModel<string | string[] | null>({ required: true })
const label = computed(() => say(props.filter.label))
const text = computed({ get: () => value.value as string | null, set: (typed) => (value.value = typed) })
const parties = computed({
  get: () => [value.value ?? []].flat(),
  set: (handles) => (value.value = props.filter.many ? handles : (handles.at(-1) ?? null)),
})
</script>

<template>
  <!-- A row's place in its file comes from a link, and is nothing to read or to type. -->
  <template v-if="filter.name === 'record'">
    <NTag v-if="text" type="info" size="large" closable :bordered="false" @close="text = null">
      {{ t('tables.chosenTransfer') }}
    </NTag>
  </template>
  <FilterSelect
    v-else-if="filter.type === 'choice'"
    v-model="value"
    :label
    :width="150"
    :options="optionsOf(filter.choices)"
  />
  <FormField v-else-if="filter.type === 'party'" :label :width="220">
    <PartyPicker
      v-model="parties"
      :among="filter.name === 'places' ? 'L' : among"
      :placeholder="filter.required ? t('filter.type') : undefined"
    />
  </FormField>
  <NCheckbox
    v-else-if="filter.type === 'boolean'"
    :checked="text === 'true'"
    style="margin-bottom: 5px"
    @update:checked="text = $event || filter.default ? String($event) : null"
  >
    {{ label }}
  </NCheckbox>
  <FormField v-else-if="filter.type === 'string'" :label :width="220">
    <TextFilter v-model="text" placeholder="" />
  </FormField>
  <FormField v-else :label :width="140">
    <NInputNumber
      :value="text && Number.isFinite(Number(text)) ? Number(text) : null"
      :precision="filter.type === 'integer' ? 0 : undefined"
      :min="filter.minimum ?? undefined"
      :max="filter.maximum ?? undefined"
      :update-value-on-input="false"
      placeholder=""
      @update:value="text = $event?.toString() ?? null"
    />
  </FormField>
</template>
