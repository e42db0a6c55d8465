<script setup lang="ts">
import { FileUp } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { ref } from 'vue'
import { t } from '@/i18n'

const emit = defineEmits<{ files: [File[]] }>()
const [input, over] = [ref<HTMLInputElement>(), ref(false)]

function drop({ dataTransfer }: DragEvent) {
  over.value = false
  emit('files', [...(dataTransfer?.files ?? [])])
}

function chosen() {
  emit('files', [...input.value!.files!])
  input.value!.value = ''
}
</script>

<template>
  <div
    class="drop stack tight"
    :class="{ over }"
    @dragover.prevent="over = true"
    @dragleave="over = false"
    @drop.prevent="drop"
  >
    <FileUp :size="26" color="var(--accent)" />
    <h2>{{ t('imports.drop') }}</h2>
    <p class="muted">{{ t('imports.formats') }}</p>
    <NButton @click="input!.click()">{{ t('imports.choose') }}</NButton>
    <input ref="input" type="file" multiple hidden @change="chosen" />
  </div>
</template>

<style scoped>
.drop {
  align-items: center;
  padding: 22px;
  border: 1.5px dashed #b9c6d3;
  border-radius: 8px;
  background: #fafbfd;
  text-align: center;
}
.over {
  border-color: var(--accent);
  background: var(--tint);
}
</style>
