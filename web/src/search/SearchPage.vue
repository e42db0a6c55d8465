<script setup lang="ts">
import { computed } from 'vue'
import PageFrame from '@/components/PageFrame.vue'
import { useQuery } from '@/components/query'
import TableExcerpt from '@/explore/TableExcerpt.vue'
import { t } from '@/i18n'
import FoundParties from './FoundParties.vue'

/** Left out, so that a memo is in sight. A row opens to show all of it. */
const DETAILS = ['balance', 'duration', 'cell', 'handset', 'sheet', 'row']
const query = useQuery({ q: '' })
const text = computed(() => query.q.trim())
</script>

<template>
  <PageFrame v-if="text" :key="text" :title="t('find.results', { text })">
    <FoundParties :text />
    <TableExcerpt
      :title="t('find.records')"
      table="timeline"
      :query="{ text }"
      :without="DETAILS"
      :none="t('find.noRecords')"
    />
    <TableExcerpt
      :title="t('find.passages')"
      table="documents/search"
      :query="{ query: text }"
      :none="t('find.noPassages')"
    />
  </PageFrame>
  <PageFrame v-else :hint="t('find.hint')" />
</template>
