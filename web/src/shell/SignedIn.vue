<script setup lang="ts">
import { api, ask } from '@/api/client'
import { useLoad } from '@/api/requests'
import LoadState from '@/components/LoadState.vue'
import { me } from './state'

const user = useLoad(async () => (me.value = await ask(api.GET('/me'))))
</script>

<template>
  <RouterView v-if="user.data" />
  <LoadState v-else :load="user" />
</template>
