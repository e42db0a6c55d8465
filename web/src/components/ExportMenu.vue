<script setup lang="ts">
import { Download } from 'lucide-vue-next'
import { NButton, NDropdown } from 'naive-ui'
import { computed } from 'vue'
import { download } from '@/api/client'
import { useAction } from '@/api/requests'
import { t } from '@/i18n'

const props = defineProps<{
  formats: string[]
  /** Makes the file and gives its URL. */
  make: (format: string, fullNumbers: boolean) => Promise<string>
  label?: string
  size?: 'small'
  disabled?: boolean
}>()
const action = useAction()
const options = computed(() =>
  ['masked', 'full'].flatMap((numbers) =>
    props.formats.map((format) => ({ key: `${format} ${numbers}`, label: `${format} · ${t(`common.${numbers}`)}` })),
  ),
)

function pick(key: string) {
  const [format, numbers] = key.split(' ')
  void action.run(async () => download(await props.make(format, numbers === 'full')))
}
</script>

<template>
  <NDropdown trigger="click" :options :disabled @select="pick">
    <NButton :size :disabled :loading="action.busy">
      <template #icon><Download :size="15" /></template>
      {{ label ?? t('common.export') }}
    </NButton>
  </NDropdown>
</template>
