<script setup lang="ts">
import { useRoute } from 'vue-router'
import { t } from '@/i18n'

defineProps<{ title?: string; hint?: string; narrow?: boolean }>()
const route = useRoute()
</script>

<template>
  <main>
    <div class="stack" :class="{ narrow }">
      <div class="row wrap">
        <div class="grow title">
          <h1>{{ title ?? t(route.meta.title!) }}</h1>
          <p v-if="hint" class="muted">{{ hint }}</p>
        </div>
        <slot name="actions" />
      </div>
      <slot />
    </div>
  </main>
</template>

<style scoped>
main {
  position: relative;
  height: 100%;
  padding: 16px 20px 24px;
  overflow: auto;
  container-type: inline-size;
}
.narrow {
  max-width: 960px;
  margin: 0 auto;
}
.title {
  flex-basis: 220px;
  overflow-wrap: anywhere;
}
@media (max-width: 820px) {
  main {
    padding: 12px 10px 20px;
  }
}
</style>
