<script setup lang="ts">
import type { Party } from '@/components/format'
import { t } from '@/i18n'

defineProps<{ party: Party }>()
</script>

<template>
  <span v-if="party.handle === '[N0]'">{{ t('common.unknownNumber') }}</span>
  <RouterLink v-else :to="{ name: 'person', params: { handle: party.handle.slice(1, -1) } }">
    <slot>{{ party.name || party.number || t('parties.unnamed') }}</slot>
  </RouterLink>
</template>
