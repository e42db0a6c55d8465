<script setup lang="ts" generic="D extends object">
import { type Ref, ref } from 'vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import AddButton from './AddButton.vue'
import FormDialog from './FormDialog.vue'

type Draft = D & { id?: string }
/** A page whose entries are made and edited in one dialog. `texts` is the key that has its `hint` and `new`. */
const props = defineProps<{
  texts: string
  blank: D
  /** The fields that must not be empty. */
  needs: (keyof D)[]
  create: (body: D) => Promise<unknown>
  update?: (id: string, body: D) => Promise<unknown>
  admin?: boolean
  width?: number
}>()
defineEmits<{ saved: [] }>()
const draft = ref() as Ref<Draft | undefined>
const edit = (entry: Draft) => (draft.value = { ...entry })

function save() {
  const { id } = draft.value!
  if (!id) return props.create(draft.value!)
  // A stored entry has further fields, which the server refuses to take back.
  const fields = Object.entries(draft.value!).filter(([name]) => name in props.blank)
  return props.update!(id, Object.fromEntries(fields) as D)
}
</script>

<template>
  <PageFrame :hint="t(`${texts}.hint`)">
    <template #actions><AddButton :admin :label="t(`${texts}.new`)" @click="edit(blank)" /></template>
    <slot :edit />
    <FormDialog
      v-if="draft"
      :title="t(draft.id ? 'catalog.edit' : `${texts}.new`)"
      :width
      :valid="needs.every((name) => String(draft![name]).trim())"
      :save
      @saved="$emit('saved')"
      @close="draft = undefined"
    >
      <slot name="form" :draft />
    </FormDialog>
  </PageFrame>
</template>
