<script setup lang="ts">
import { t } from '@/i18n'
import type { argumentsOf } from './schema'

defineProps<{ of: ReturnType<typeof argumentsOf> }>()
</script>

<template>
  <table v-if="of.length" class="grid">
    <thead>
      <tr>
        <th width="34%">{{ t('tools.argument') }}</th>
        <th>{{ t('tools.description') }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="argument in of" :key="argument.name">
        <td class="text">
          <span class="row wrap" style="gap: 0 8px">
            <code>{{ argument.name }}</code>
            <span class="muted small">{{ argument.kind }}</span>
            <span v-if="argument.required" class="chip">{{ t('tools.required') }}</span>
          </span>
        </td>
        <td class="text">
          <slot :argument>{{ argument.description || '–' }}</slot>
        </td>
      </tr>
    </tbody>
  </table>
  <p v-else class="muted">{{ t('tools.noArguments') }}</p>
</template>
