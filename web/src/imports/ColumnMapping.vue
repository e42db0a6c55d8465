<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import type { Receipt } from './imports'

/** `recognised` is false once the analyst has chosen another kind than the one that the receipt was read as. */
const props = defineProps<{ receipt: Receipt; fields: { value: string; label: string }[]; recognised: boolean }>()
/** Only what the analyst set, by sheet, so that the rest is still recognised by itself. */
const mappings = defineModel<Record<string, Record<string, string>>>({ required: true })

const layouts = computed(() => {
  const { layouts, titles, columns } = props.receipt
  // A receipt from release 0.1.0 has one row of titles.
  return layouts.length ? layouts : [{ sheet: '', titles, columns }]
})
const shown = ref(String(props.receipt.status === 'FAILED' ? layouts.value.length - 1 : 0))
const layout = computed(() => layouts.value[Number(shown.value)] ?? layouts.value[0])
const sheets = computed(() =>
  layouts.value.map(({ sheet }, at) => ({ value: String(at), label: sheet || t('imports.part', { n: at + 1 }) })),
)

// A title that is empty or repeated can be named only by its position.
const columns = computed(() =>
  layout.value.titles.map((title, at, all) => {
    const value = title && all.indexOf(title) === all.lastIndexOf(title) ? title : `#${at + 1}`
    return { value, label: value === title ? title : `${value} ${title}` }
  }),
)
function chosen(field: string) {
  const said = mappings.value[layout.value.sheet] ?? {}
  const read = props.recognised && layout.value.columns[field]
  return (said[field] ?? (read && !Object.values(said).includes(read) && read)) || null
}
function choose(field: string, column: string | null) {
  const { sheet } = layout.value
  mappings.value = { ...mappings.value, [sheet]: { ...mappings.value[sheet], [field]: column ?? '' } }
}
</script>

<template>
  <div class="row wrap">
    <h3>{{ t('imports.mapping') }}</h3>
    <ChoiceButtons v-if="sheets.length > 1" v-model="shown" :label="t('imports.sheet')" :options="sheets" />
  </div>
  <div class="fields">
    <FormField v-for="{ value: field, label } in fields" :key="field" :label>
      <NSelect
        :value="chosen(field)"
        clearable
        :options="columns"
        :consistent-menu-width="false"
        placeholder="–"
        @update:value="choose(field, $event)"
      />
    </FormField>
  </div>
</template>
