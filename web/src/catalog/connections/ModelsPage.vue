<script setup lang="ts">
import { Cpu } from 'lucide-vue-next'
import { shallowRef } from 'vue'
import type { Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { readCards } from '../lists'
import AddButton from '../parts/AddButton.vue'
import CardDialog from './CardDialog.vue'
import ModelCard from './ModelCard.vue'

const [cards, editing] = [useLoad(readCards), shallowRef<{ card?: Schemas['ModelCard'] }>()]
</script>

<template>
  <PageFrame :hint="t('models.hint')">
    <template #actions><AddButton admin :label="t('models.new')" @click="editing = {}" /></template>
    <LoadState :load="cards" :empty="!cards.data?.length">
      <template #empty>
        <EmptyState class="card" :icon="Cpu" :title="t('models.none')" :hint="t('models.noneHint')" />
      </template>
      <template #default="{ data }">
        <div class="cards">
          <ModelCard v-for="card in data" :key="card.id" :card @edit="editing = { card }" @changed="cards.reload" />
        </div>
      </template>
    </LoadState>
    <CardDialog v-if="editing" :card="editing.card" @saved="cards.reload" @close="editing = undefined" />
  </PageFrame>
</template>

<style scoped>
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr));
  align-items: start;
  gap: 12px;
}
</style>
