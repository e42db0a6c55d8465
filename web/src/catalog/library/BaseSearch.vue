<script setup lang="ts">
import { ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import TextFilter from '@/components/TextFilter.vue'
import { t } from '@/i18n'

const props = defineProps<{ base: Schemas['KnowledgeBase'] }>()
const words = ref<string | null>(null)
const passages = useLoad(async () => {
  if (!words.value) return undefined
  const params = { path: { base_id: props.base.id }, query: { query: words.value } }
  return ask(api.GET('/api/ai/v1/knowledge-bases/{base_id}/search', { params }))
})
</script>

<template>
  <section class="card pad stack" role="search">
    <FormField :label="t('knowledge.try')">
      <TextFilter v-model="words" :placeholder="t('knowledge.tryHint')" />
    </FormField>
    <LoadState v-if="words" v-slot="{ data }" class="stack" :load="passages">
      <p v-if="!data!.length" class="muted">{{ t('common.nothing') }}</p>
      <figure v-for="({ document, page, passage, text }, at) in data" :key="at">
        <figcaption class="muted small">
          {{ document }} · {{ page ? t('knowledge.page', { n: page }) : `§${passage}` }}
        </figcaption>
        <p>{{ text }}</p>
      </figure>
    </LoadState>
  </section>
</template>

<style scoped>
figure {
  margin: 0;
  padding-left: 12px;
  border-left: 3px solid var(--line);
}
figure p {
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
