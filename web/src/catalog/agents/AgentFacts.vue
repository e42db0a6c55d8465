<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'
import { agentPurpose, INSIGHT_AGENT, isAdmin, packName } from '../lists'

defineProps<{ assembly: Schemas['AgentAssembly'] }>()
</script>

<template>
  <section class="card">
    <h2 class="card-head">{{ t('agents.role') }}</h2>
    <dl class="pad facts">
      <dt>{{ t('catalog.description') }}</dt>
      <dd>{{ agentPurpose(assembly.agent) }}</dd>
      <dt>{{ t('agents.mode') }}</dt>
      <dd>{{ t(`agents.modes.${assembly.agent.reasoningMode}`) }}</dd>
      <dt>{{ t('catalog.packs') }}</dt>
      <dd class="row wrap" style="gap: 4px">
        <span v-for="pack in assembly.packs" :key="pack.id" class="chip">{{ packName(pack) }}</span>
      </dd>
      <template v-if="assembly.id === INSIGHT_AGENT && isAdmin">
        <dt>{{ t('agents.prompt') }}</dt>
        <dd>
          <RouterLink :to="{ name: 'persona' }">{{ t('catalog.persona') }}</RouterLink>
        </dd>
      </template>
    </dl>
  </section>
</template>
