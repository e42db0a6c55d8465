<script setup lang="ts">
import EmptyState from '@/components/EmptyState.vue'
import { t } from '@/i18n'
</script>

<template>
  <main>
    <EmptyState :title="t('common.notFound')">
      <RouterLink to="/">{{ t('common.toCases') }}</RouterLink>
    </EmptyState>
  </main>
</template>
