<script setup lang="ts">
import { onUnmounted } from 'vue'
import { menuOpen, type Section } from './entries'

/** `rail` shows icons alone, to leave room for the drawer. */
defineProps<{ sections: Section[]; label: string; rail?: boolean }>()
const close = () => (menuOpen.value = false)
onUnmounted(close)
</script>

<template>
  <nav id="side-menu" :aria-label="label" :class="{ rail, open: menuOpen }" @click="close" @keydown.esc="close">
    <div class="list">
      <slot />
      <section v-for="({ title, entries }, at) in sections" :key="at">
        <h2 v-if="title">{{ title }}</h2>
        <RouterLink
          v-for="{ label, icon, to, current } in entries"
          :key="label"
          :to
          :title="label"
          :aria-current="current ? 'page' : undefined"
          class="row"
        >
          <component :is="icon" :size="16" />
          <span>{{ label }}</span>
        </RouterLink>
      </section>
    </div>
  </nav>
</template>

<style scoped>
nav {
  flex: none;
}
.list {
  width: 204px;
  height: 100%;
  padding: 4px 8px;
  overflow: hidden auto;
  border-right: 1px solid var(--line);
  background: #fff;
  scrollbar-width: thin;
}
section {
  padding: 3px 0;
}
h2 {
  padding: 3px 10px 1px;
  color: var(--muted);
  font-size: 11px;
  font-weight: 500;
  letter-spacing: 0.04em;
  text-transform: uppercase;
}
a {
  height: 28px;
  padding: 0 10px;
  gap: 10px;
  border-radius: 6px;
  color: #394757;
  white-space: nowrap;
  outline-offset: -2px;
}
a span {
  overflow: hidden;
  text-overflow: ellipsis;
}
a:hover {
  background: var(--wash);
}
a[aria-current] {
  background: var(--tint);
  color: var(--accent);
  font-weight: 600;
}
@media (min-width: 821px) {
  .rail .list {
    width: 53px;
    scrollbar-width: none;
  }
  .rail :is(h2, span) {
    display: none;
  }
  .rail section + section {
    border-top: 1px solid var(--line);
  }
}
@media (min-width: 821px) and (max-height: 900px) {
  section {
    padding: 1px 0;
  }
  h2 {
    padding-block: 3px 0;
  }
  a {
    height: 24px;
  }
}
@media (max-width: 820px) {
  nav {
    position: fixed;
    z-index: 1500;
    inset: 48px 0 0;
    background: #1b273366;
  }
  nav:not(.open) {
    display: none;
  }
  .list {
    width: 260px;
  }
  a {
    height: 38px;
  }
}
</style>
