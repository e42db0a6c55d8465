<script setup lang="ts">
import { Trash2 } from 'lucide-vue-next'
import { NButton, NInput, NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import IconButton from '@/components/IconButton.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import { userName } from '@/shell/users'

type Saved = Schemas['SavedChart']
const props = defineProps<{ open?: Saved; content: () => Schemas['NewChart']['content']; unsaved: boolean }>()
const emit = defineEmits<{ choose: [id: string | null]; saved: [Saved] }>()
const current = useCase()
const action = useAction()
const name = ref<string | null>(null)
const charts = useLoad(() => {
  void props.open
  return ask(api.GET('/cases/{case_id}/charts', { params: { path: current.path } }))
})
const options = computed(() => charts.data?.map(({ id, name }) => ({ value: id, label: name })))
const path = () => ({ ...current.path, chart_id: props.open!.id })

function choose(id: string | null) {
  if (props.unsaved) action.confirm(t('catalog.discard'), t('catalog.leave'), async () => emit('choose', id))
  else emit('choose', id)
}

const add = () =>
  action.run(async () => {
    const body = { name: name.value!.trim(), content: props.content() }
    emit('saved', await ask(api.POST('/cases/{case_id}/charts', { params: { path: current.path }, body })))
    name.value = null
  }, t('common.saved'))

const replace = ({ name, version }: Saved) =>
  action.run(async () => {
    const body = { name, version, content: props.content() }
    emit('saved', await ask(api.PUT('/cases/{case_id}/charts/{chart_id}', { params: { path: path() }, body })))
  }, t('common.saved'))

const remove = ({ name, version }: Saved) =>
  action.confirm(t('graph.deleteChart'), t('graph.deleteAsk', { name }), async () => {
    await ask(api.DELETE('/cases/{case_id}/charts/{chart_id}', { params: { path: path(), query: { version } } }))
    emit('choose', null)
  })
</script>

<template>
  <div class="row wrap">
    <span v-if="unsaved" class="chip medium">{{ t('graph.unsaved') }}</span>
    <span v-else-if="open" class="muted small">{{ userName(open.author) }} · {{ moment(open.updateAt) }}</span>
    <NSelect
      :value="open?.id ?? null"
      :options
      :fallback-option="() => ({ value: open?.id, label: open?.name })"
      clearable
      :placeholder="t('graph.saved')"
      :aria-label="t('graph.saved')"
      style="width: 180px"
      @update:value="choose"
    >
      <template #empty>
        <span class="muted">{{ t('graph.noneSaved') }}</span>
      </template>
    </NSelect>
    <NButton type="primary" @click="open ? replace(open) : (name = '')">{{ t('common.save') }}</NButton>
    <template v-if="open">
      <NButton @click="name = ''">{{ t('graph.saveAs') }}</NButton>
      <IconButton :icon="Trash2" :label="t('graph.deleteChart')" @click="remove(open)" />
    </template>
    <ModalDialog v-if="name !== null" :title="t('graph.saveAs')" :width="420" @close="name = null">
      <FormField :label="t('common.name')"><NInput v-model:value="name" :maxlength="100" placeholder="" /></FormField>
      <template #footer>
        <NButton type="primary" :disabled="!name.trim()" :loading="action.busy" @click="add">
          {{ t('common.save') }}
        </NButton>
      </template>
    </ModalDialog>
  </div>
</template>
