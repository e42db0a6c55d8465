<script setup lang="ts">
import { useDialog } from 'naive-ui'
import { onUnmounted, watch } from 'vue'
import { useRoute } from 'vue-router'
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { me } from './state'

const [route, dialog, user] = [useRoute(), useDialog(), useLoad(() => ask(api.GET('/me')))]
watch(
  () => user.data,
  (found) => (me.value = found),
  { immediate: true, flush: 'sync' },
)
// A question such as "Delete?" must not outlive the page that it is about.
watch(() => route.path, dialog.destroyAll)
onUnmounted(dialog.destroyAll)
</script>

<template>
  <!-- Only the catalog is laid out by who the user is, so other pages do not wait to learn it. -->
  <RouterView v-if="user.data || !(user.error || route.path.startsWith('/catalog'))" />
  <LoadState v-else :load="user" />
</template>
