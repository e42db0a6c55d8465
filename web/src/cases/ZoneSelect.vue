<script setup lang="ts">
import { NSelect } from 'naive-ui'

const zone = defineModel<string | null>({ required: true })
const options = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((value) => ({ value, label: value }))
</script>

<template>
  <NSelect v-model:value="zone" filterable :options :consistent-menu-width="false" />
</template>
