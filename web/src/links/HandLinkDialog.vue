<script setup lang="ts">
import { NButton, NCheckbox, NInput, NSelect } from 'naive-ui'
import { reactive } from 'vue'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import type { Node } from '@/components/network'
import { t } from '@/i18n'
import type { HandLink } from './drawing'

const { ends, nodes } = defineProps<{ ends: string[]; nodes: Node[] }>()
defineEmits<{ add: [HandLink] }>()
const link = reactive({ source: ends[0], target: ends[1], label: '', arrow: false })
const from = nodes.find(({ id }) => id === link.source)!.label
const options = nodes
  .filter(({ id, look }) => id !== link.source && look !== 'quiet')
  .map(({ id, label }) => ({ value: id, label }))
</script>

<template>
  <ModalDialog :title="`${t('graph.link')} · ${from}`" :width="440">
    <div class="stack">
      <FormField :label="t('graph.linkTo')"><NSelect v-model:value="link.target" filterable :options /></FormField>
      <FormField :label="t('graph.linkLabel')" :hint="t('graph.linkHint')">
        <NInput v-model:value="link.label" :maxlength="100" placeholder="" />
      </FormField>
      <NCheckbox v-model:checked="link.arrow">{{ t('graph.arrow') }}</NCheckbox>
    </div>
    <template #footer>
      <NButton type="primary" :disabled="!link.target || !link.label.trim()" @click="$emit('add', { ...link })">
        {{ t('graph.link') }}
      </NButton>
    </template>
  </ModalDialog>
</template>
