<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { t } from '@/i18n'

const props = defineProps<{ party: Schemas['PartyDetail'] }>()
const facts = computed(() => {
  const { allocated, site } = props.party
  return Object.entries({
    allocated: [allocated?.area, allocated?.carrier].filter(Boolean).join(' · '),
    address: site?.address,
    city: site?.city,
    position: site?.latitude != null && `${site.latitude}, ${site.longitude} (WGS-84)`,
  }).filter(([, text]) => text)
})
</script>

<template>
  <dl v-if="facts.length" class="facts">
    <template v-for="[name, text] in facts" :key="name">
      <dt>{{ t(`parties.${name}`) }}</dt>
      <dd>
        {{ text }}
        <div v-if="name === 'allocated'" class="muted small">{{ t('parties.allocatedHint') }}</div>
      </dd>
    </template>
  </dl>
</template>
