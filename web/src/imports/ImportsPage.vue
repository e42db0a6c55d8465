<script setup lang="ts">
import { Files } from 'lucide-vue-next'
import { NButton, NCheckbox } from 'naive-ui'
import { computed, ref } from 'vue'
import { useAction } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { t } from '@/i18n'
import { declared, optionsOf } from '@/shell/declared'
import { useCase } from '@/shell/state'
import DropZone from './DropZone.vue'
import { type Receipt, useImports } from './imports'
import ImportTable from './ImportTable.vue'
import ReceiptDialog from './ReceiptDialog.vue'

const [current, imports, action] = [useCase(), useImports(), useAction()]
const [kind, preview, shownId] = [ref<Receipt['kind']>('calls'), ref(true), ref<string>()]
const shown = computed(() => imports.receipts.find(({ id }) => id === shownId.value))
// A preview that was left from an earlier visit may have been left on purpose.
const ready = computed(() => imports.receipts.filter(({ id, status }) => status === 'PREVIEW' && imports.mine.has(id)))

const confirm = (receipts: Receipt[]) =>
  action.run(async () => {
    for (const { id } of receipts.toReversed()) await imports.rerun(id, {})
  })
</script>

<template>
  <PageFrame :hint="t('imports.hint')">
    <template #actions>
      <NButton v-if="current.subjects.length" @click="$router.push({ name: 'continuous' })">
        {{ t('imports.toPairs') }}
      </NButton>
    </template>
    <section class="card pad stack">
      <div class="row wrap" style="gap: 16px">
        <ChoiceButtons v-model="kind" :label="t('imports.kind')" :options="optionsOf(declared!.fileKinds)" />
        <NCheckbox v-model:checked="preview">{{ t('imports.preview') }}</NCheckbox>
      </div>
      <DropZone @files="imports.add($event, kind, preview)" />
    </section>
    <section class="card">
      <div class="card-head">
        <h2 class="grow">{{ t('imports.files') }}</h2>
        <NButton v-if="ready.length" type="primary" :loading="action.busy" @click="confirm(ready)">
          {{ t('imports.confirmAll', { n: ready.length }) }}
        </NButton>
      </div>
      <LoadState :load="imports.list" :empty="!imports.receipts.length && !imports.uploads.length">
        <template #empty><EmptyState :icon="Files" :title="t('imports.none')" /></template>
        <template #default="{ data }">
          <ImportTable :imports @open="shownId = $event" />
          <PageTurner v-model="imports.page" :of="{ size: data.size, total: data.total + imports.added.length }" />
        </template>
      </LoadState>
    </section>
    <ReceiptDialog v-if="shown" :receipt="shown" :imports @close="shownId = undefined" />
  </PageFrame>
</template>
