<script setup lang="ts">
import { BookmarkPlus } from 'lucide-vue-next'
import { NButton, NInput, useMessage } from 'naive-ui'
import { computed, ref } from 'vue'
import { api, type Source } from '@/api/client'
import { useAction } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { useCaseIfAny } from '@/shell/state'
import { gathered } from './sources'

/** Makes a lead of the records behind anything on a page. `title` and `note` only start the analyst's words off. */
const props = defineProps<{
  sources: (Source | null | undefined)[]
  title?: string
  note?: string
  size?: 'tiny' | 'small'
}>()
const emit = defineEmits<{ kept: [] }>()
const [current, action] = [useCaseIfAny(), useAction()]
const sources = computed(() => gathered(props.sources))
const draft = ref<{ title: string; note: string }>()
const [TITLE, NOTE, MOST_SOURCES] = [128, 4000, 100]
const message = useMessage()

function begin() {
  if (sources.value.length > MOST_SOURCES) return message.warning(t('keep.tooMany', { n: MOST_SOURCES }))
  draft.value = { title: props.title?.slice(0, TITLE) ?? '', note: props.note?.slice(0, NOTE) ?? '' }
}

async function save() {
  const body = { caseId: current!.id, ...draft.value, sources: sources.value }
  if (!(await action.run(() => api.POST('/insight/leads', { body }), t('keep.kept')))) return
  draft.value = undefined
  emit('kept')
  current!.changed()
}
</script>

<template>
  <NButton v-if="current" :size :disabled="!sources.length" @click="begin">
    <template #icon><BookmarkPlus :size="15" /></template>
    {{ t('keep.button') }}
  </NButton>
  <ModalDialog v-if="draft" :title="t('keep.button')" @close="draft = undefined">
    <div class="stack">
      <FormField :label="t('keep.title')">
        <NInput v-model:value="draft.title" :maxlength="TITLE" :placeholder="t('keep.titleHint')" />
      </FormField>
      <FormField :label="t('keep.note')" :hint="t('keep.hint')">
        <NInput v-model:value="draft.note" type="textarea" :rows="6" :maxlength="NOTE" placeholder="" />
      </FormField>
    </div>
    <template #footer>
      <NButton @click="draft = undefined">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :disabled="!draft.title.trim()" :loading="action.busy" @click="save">
        {{ t('common.save') }}
      </NButton>
    </template>
  </ModalDialog>
</template>
