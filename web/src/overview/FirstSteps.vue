<script setup lang="ts">
import { NButton } from 'naive-ui'
import EmptyState from '@/components/EmptyState.vue'
import { t } from '@/i18n'
import { imports } from '@/shell/icons'
</script>

<template>
  <section class="card">
    <EmptyState :icon="imports" :title="t('overview.empty')" :hint="t('overview.emptyHint')">
      <NButton type="primary" @click="$router.push({ name: 'imports' })">{{ t('overview.import') }}</NButton>
    </EmptyState>
    <ol>
      <li v-for="(step, at) in ['import', 'people', 'read']" :key="step">
        <h3>{{ at + 1 }}. {{ t(`overview.step.${step}`) }}</h3>
        <p class="muted">{{ t(`overview.stepHint.${step}`) }}</p>
      </li>
    </ol>
  </section>
</template>

<style scoped>
ol {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 16px 32px;
  margin: 0;
  padding: 20px 24px;
  border-top: 1px solid var(--line);
  list-style: none;
}
</style>
