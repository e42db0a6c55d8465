<script setup lang="ts" generic="D extends object">
import { type Ref, ref } from 'vue'
import { edits } from '@/api/edits'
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
  update?: (id: string, body: Partial<D>) => Promise<unknown>
  /** Fields that give each other their meaning: an edit is refused if any of them was changed meanwhile. */
  together?: (keyof D)[]
  admin?: boolean
  width?: number
}>()
defineEmits<{ saved: [] }>()
const draft = ref() as Ref<Draft | undefined>
let stored: Draft

function edit(entry: Draft) {
  stored = entry
  draft.value = { ...entry }
}

function save() {
  const { id } = draft.value!
  return id ? props.update!(id, edits(stored, draft.value!, ...(props.together ?? []))) : props.create(draft.value!)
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
