<script setup lang="ts">
import { FileUp } from 'lucide-vue-next'
import { NButton } from 'naive-ui'
import { ref } from 'vue'
import { useAction } from '@/api/requests'
import { t } from '@/i18n'
import { type Dropped, filesChosen, filesDropped } from './dropped'

const emit = defineEmits<{ files: [Dropped[]] }>()
const [input, folder, over, action] = [ref<HTMLInputElement>(), ref<HTMLInputElement>(), ref(false), useAction()]

function drop({ dataTransfer }: DragEvent) {
  over.value = false
  const dropped = filesDropped(dataTransfer!)
  void action.run(async () => emit('files', await dropped))
}

function chosen({ target }: Event) {
  const field = target as HTMLInputElement
  emit('files', filesChosen(field.files!))
  field.value = ''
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
    <div class="row">
      <NButton @click="input!.click()">{{ t('imports.choose') }}</NButton>
      <NButton @click="folder!.click()">{{ t('imports.chooseFolder') }}</NButton>
    </div>
    <input ref="input" type="file" multiple hidden @change="chosen" />
    <input ref="folder" type="file" webkitdirectory hidden @change="chosen" />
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
