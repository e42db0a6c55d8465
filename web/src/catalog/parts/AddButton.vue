<script setup lang="ts">
import { Lock, Plus } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { t } from '@/i18n'
import { isAdmin } from '../lists'

/** With `admin`, everybody else is told why the page is read-only. */
defineProps<{ label: string; admin?: boolean; secondary?: boolean }>()
defineEmits<{ click: [] }>()
</script>

<template>
  <span v-if="admin && !isAdmin" class="chip nowrap" :title="t('catalog.adminsOnly')">
    <Lock :size="12" />
    {{ t('catalog.readOnly') }}
  </span>
  <NButton v-else :type="secondary ? 'default' : 'primary'" @click="$emit('click')">
    <template #icon><Plus :size="15" /></template>
    {{ label }}
  </NButton>
</template>
