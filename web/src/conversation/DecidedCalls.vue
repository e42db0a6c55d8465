<script setup lang="ts">
import { ShieldCheck, ShieldX } from 'lucide-vue-next'
import { toolName } from '@/catalog/lists'
import { t } from '@/i18n'
import { userName } from '@/shell/users'
import type { Message } from './conversation'

defineProps<{ calls: Message['approvals'] }>()
</script>

<template>
  <p v-for="({ name, status, decidedBy }, at) in calls" :key="at" class="row muted small">
    <ShieldCheck v-if="status === 'APPROVED'" :size="14" color="var(--good)" />
    <ShieldX v-else :size="14" color="var(--high)" />
    {{ t(`approval.decided.${status}`, { user: userName(decidedBy), tool: toolName(name) }) }}
  </p>
</template>
