<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import PersonaCard from './PersonaCard.vue'

const personas = useLoad(() => ask(api.GET('/api/ai/v1/personas')))
</script>

<template>
  <PageFrame :hint="t('persona.hint')">
    <LoadState v-slot="{ data }" class="stack" :load="personas">
      <PersonaCard v-for="persona in data" :key="persona.language" :persona />
    </LoadState>
  </PageFrame>
</template>
