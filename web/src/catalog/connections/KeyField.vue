<script setup lang="ts">
import { NCheckbox, NInput } from 'naive-ui'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'

/** Undefined keeps the stored key, and an empty string removes it. `moved` says that the URL was changed. */
defineProps<{ stored?: boolean; moved?: boolean }>()
const key = defineModel<string | undefined>({ required: true })
</script>

<template>
  <div class="stack tight">
    <FormField :label="t('models.key')" :hint="t(stored && moved ? 'models.keyAgain' : 'models.keyHint')">
      <NInput
        :value="key ?? ''"
        type="password"
        :status="stored && moved && key === undefined ? 'warning' : undefined"
        :placeholder="stored && !moved && key === undefined ? t('models.keyKept') : ''"
        :input-props="{ autocomplete: 'new-password' }"
        @update:value="key = $event.trim() || undefined"
      />
    </FormField>
    <NCheckbox v-if="stored" size="small" :checked="key === ''" @update:checked="key = $event ? '' : undefined">
      {{ t('models.removeKey') }}
    </NCheckbox>
  </div>
</template>
