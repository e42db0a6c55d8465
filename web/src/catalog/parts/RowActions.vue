<script setup lang="ts">
import { Pencil, Trash2 } from 'lucide-vue-next'
import { useAction } from '@/api/requests'
import IconButton from '@/components/IconButton.vue'
import { t } from '@/i18n'

/** Edit, where somebody listens for it, and delete after a question that says what follows. */
const props = defineProps<{ name: string; warning: string; remove: () => Promise<unknown>; onEdit?: () => void }>()
const emit = defineEmits<{ removed: [] }>()
const action = useAction()

const confirm = () =>
  action.confirm(t('common.delete'), t('catalog.delete', { name: props.name, warning: props.warning }), async () => {
    await props.remove()
    emit('removed')
  })
</script>

<template>
  <span class="actions">
    <IconButton v-if="onEdit" :icon="Pencil" :label="t('catalog.edit')" @click="onEdit()" />
    <IconButton :icon="Trash2" :label="t('common.delete')" @click="confirm" />
  </span>
</template>

<style scoped>
.actions {
  display: inline-flex;
  vertical-align: middle;
}
</style>
