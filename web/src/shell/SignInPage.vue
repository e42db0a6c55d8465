<script setup lang="ts">
import { KeyRound } from 'lucide-vue-next'
import { NAlert, NButton } from 'naive-ui'
import { auth, signIn } from '@/api/auth'
import EmptyState from '@/components/EmptyState.vue'
import { t } from '@/i18n'

const reload = () => location.reload()
</script>

<template>
  <main class="card">
    <EmptyState :icon="KeyRound" :title="t('auth.title')" :hint="t(`auth.${auth.method ?? 'unconfigured'}`)">
      <NAlert v-if="auth.failure" type="error">{{ t('auth.failed', { reason: auth.failure }) }}</NAlert>
      <NButton v-if="auth.method === 'oidc'" type="primary" @click="signIn">{{ t('auth.signIn') }}</NButton>
      <NButton v-else-if="!auth.method" @click="reload">{{ t('common.retry') }}</NButton>
    </EmptyState>
  </main>
</template>

<style scoped>
main {
  place-self: start center;
  width: min(480px, 92vw);
  margin-top: 16vh;
}
</style>
