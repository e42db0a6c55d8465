<script setup lang="ts">
import { Search } from 'lucide-vue-next'
import { ref, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from '@/i18n'

const [route, router, text] = [useRoute(), useRouter(), ref('')]
watch(
  () => (route.name === 'search' ? String(route.query.q ?? '') : ''),
  (asked) => (text.value = asked),
  { immediate: true },
)
const find = () => text.value.trim() && router.push({ name: 'search', query: { q: text.value.trim() } })
</script>

<template>
  <form role="search" class="row" @submit.prevent="find">
    <Search :size="14" class="muted" />
    <input
      v-model="text"
      type="search"
      maxlength="100"
      :aria-label="t('find.title')"
      :placeholder="t('find.placeholder')"
    />
  </form>
</template>

<style scoped>
form {
  flex: 0 1 300px;
  gap: 6px;
  min-width: 110px;
  height: 30px;
  padding: 0 8px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--wash);
}
form:focus-within {
  border-color: var(--accent);
  background: #fff;
}
input {
  width: 100%;
  border: 0;
  outline: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-overflow: ellipsis;
}
@media (max-width: 820px) {
  form {
    flex-basis: 130px;
  }
}
</style>
