<script setup lang="ts">
import { computed } from 'vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { declared, say } from '@/shell/declared'

const groups = computed(() => {
  const listed = declared.value!.analyses.filter(({ ownPage }) => !ownPage)
  return [...new Set(listed.map(({ group }) => group))].map((name) => ({
    name,
    analyses: listed.filter(({ group }) => group === name),
  }))
})
</script>

<template>
  <PageFrame :hint="t('tables.hint')">
    <section v-for="group in groups" :key="group.name" class="stack tight">
      <h2>{{ t(`tools.groups.${group.name}`) }}</h2>
      <div class="choices">
        <RouterLink
          v-for="{ name, label, about } in group.analyses"
          :key="name"
          :to="{ name: 'table', params: { table: name } }"
          class="card"
        >
          <strong>{{ say(label) }}</strong>
          <p class="muted small">{{ say(about) }}</p>
        </RouterLink>
      </div>
    </section>
  </PageFrame>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(260px, 1fr));
  gap: 10px;
}
.choices a {
  padding: 10px 14px;
}
.choices a:hover {
  border-color: var(--accent);
}
</style>
