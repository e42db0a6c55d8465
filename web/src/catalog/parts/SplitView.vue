<script setup lang="ts">
/** A short list beside the details of its chosen entry. */
defineProps<{ entries: { id: string; name: string; note: string; flag?: string }[]; chosen: string; label: string }>()
defineEmits<{ choose: [id: string] }>()
</script>

<template>
  <div class="split">
    <div class="card list" role="group" :aria-label="label">
      <button
        v-for="{ id, name, note, flag } in entries"
        :key="id"
        class="link quiet"
        :aria-current="id === chosen"
        @click="$emit('choose', id)"
      >
        <h3>{{ name }}</h3>
        <span class="row wrap muted small">
          {{ note }}
          <span v-if="flag" class="chip medium">{{ flag }}</span>
        </span>
      </button>
    </div>
    <div class="stack"><slot /></div>
  </div>
</template>

<style scoped>
.split {
  display: grid;
  grid-template-columns: clamp(170px, 20%, 240px) minmax(0, 1fr);
  align-items: start;
  gap: 12px;
}
.list {
  display: grid;
  gap: 2px;
  padding: 6px;
}
.list button {
  padding: 7px 10px;
  border-radius: 6px;
  text-decoration: none;
  overflow-wrap: anywhere;
}
[aria-current='true'] {
  background: var(--tint);
}
</style>
