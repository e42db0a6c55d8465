<script setup lang="ts">
import { ChevronLeft, ChevronRight } from 'lucide-vue-next'
import { NInputNumber } from 'naive-ui'
import { computed, watchEffect } from 'vue'
import { t } from '@/i18n'
import { count } from './format'
import IconButton from './IconButton.vue'

const props = defineProps<{ of: { total: number; size: number } }>()
const page = defineModel<number>({ required: true })
const pages = computed(() => Math.max(1, Math.ceil(props.of.total / props.of.size)))
watchEffect(() => page.value > pages.value && (page.value = pages.value))
</script>

<template>
  <div class="row wrap turner muted small" data-repeatable>
    <div class="grow"><slot /></div>
    <span>{{ t('common.total', { total: count(of.total) }) }}</span>
    <template v-if="pages > 1">
      <IconButton :icon="ChevronLeft" :label="t('common.previous')" :disabled="page <= 1" @click="page--" />
      <NInputNumber
        :value="page"
        size="small"
        :min="1"
        :max="pages"
        :precision="0"
        :show-button="false"
        :update-value-on-input="false"
        placeholder=""
        :input-props="{ 'aria-label': t('common.page') }"
        style="width: 56px; text-align: center"
        @update:value="page = $event ?? 1"
      />
      <span>/ {{ count(pages) }}</span>
      <IconButton :icon="ChevronRight" :label="t('common.next')" :disabled="page >= pages" @click="page++" />
    </template>
  </div>
</template>

<style scoped>
.turner {
  justify-content: flex-end;
  min-height: 44px;
  padding: 8px 14px;
}
.grow {
  flex-basis: 260px;
}
</style>
