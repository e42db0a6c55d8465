<script setup lang="ts">
import { Files } from 'lucide-vue-next'
import { NButton, NCheckbox, NProgress } from 'naive-ui'
import { computed, ref } from 'vue'
import { useAction } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import EmptyState from '@/components/EmptyState.vue'
import { count, moment } from '@/components/format'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { choices, t } from '@/i18n'
import { useCase } from '@/shell/state'
import DropZone from './DropZone.vue'
import { isActive, KINDS, type Receipt, useImports } from './imports'
import ReceiptDialog from './ReceiptDialog.vue'

const COUNTS = ['rowsRead', 'stored', 'duplicates', 'rejected'] as const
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
        <ChoiceButtons v-model="kind" :label="t('imports.kind')" :options="choices('imports.kinds', KINDS)" />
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
          <div class="scroll-x">
            <table class="grid">
              <thead>
                <tr>
                  <th>{{ t('imports.file') }}</th>
                  <th>{{ t('imports.kind') }}</th>
                  <th>{{ t('lead.status') }}</th>
                  <th v-for="name in COUNTS" :key="name" class="figure">{{ t(`imports.${name}`) }}</th>
                  <th>{{ t('imports.added') }}</th>
                  <th :aria-label="t('common.actions')" />
                </tr>
              </thead>
              <tbody>
                <tr v-for="upload in imports.uploads" :key="upload.key">
                  <td class="text">{{ upload.file.name }}</td>
                  <td class="nowrap">{{ t(`imports.kinds.${upload.options.kind}`) }}</td>
                  <td>
                    <span class="chip nowrap" :class="upload.failure ? 'FAILED' : 'RUNNING'">
                      {{ t(upload.failure ? 'imports.FAILED' : 'imports.uploading') }}
                    </span>
                  </td>
                  <td colspan="5">
                    <span v-if="upload.failure" role="alert">{{ upload.failure }}</span>
                    <NProgress v-else :percentage="Math.round(upload.sent * 100)" :height="6" />
                  </td>
                  <td class="figure">
                    <button v-if="upload.failure" class="link" @click="imports.retry(upload)">
                      {{ t('common.retry') }}
                    </button>
                  </td>
                </tr>
                <tr v-for="receipt in imports.receipts" :key="receipt.id">
                  <td class="text">{{ receipt.filename }}</td>
                  <td class="nowrap">{{ t(`imports.kinds.${receipt.kind}`) }}</td>
                  <td>
                    <span class="chip nowrap" :class="receipt.status">{{ t(`imports.${receipt.status}`) }}</span>
                  </td>
                  <td v-if="isActive(receipt)" colspan="4">
                    <NProgress :percentage="Math.round(receipt.progress * 100)" :height="6" processing />
                  </td>
                  <td v-else-if="receipt.status === 'FAILED'" colspan="4" class="muted failure">
                    {{ receipt.needs ? t(`imports.needs.${receipt.needs}`) : receipt.message }}
                  </td>
                  <td
                    v-for="name in COUNTS"
                    v-else
                    :key="name"
                    class="figure"
                    :class="{ muted: receipt.status !== 'DONE', rejected: name === 'rejected' && receipt.rejected }"
                  >
                    {{ name === 'stored' && receipt.status !== 'DONE' ? '–' : count(receipt[name]) }}
                  </td>
                  <td class="muted nowrap">{{ moment(receipt.createAt) }}</td>
                  <td class="figure">
                    <button class="link" @click="shownId = receipt.id">
                      {{
                        t(
                          receipt.status === 'PREVIEW'
                            ? 'imports.review'
                            : receipt.needs
                              ? 'imports.fix'
                              : 'imports.receipt',
                        )
                      }}
                    </button>
                  </td>
                </tr>
              </tbody>
            </table>
          </div>
          <PageTurner v-model="imports.page" :of="{ size: data.size, total: data.total + imports.added.length }" />
        </template>
      </LoadState>
    </section>
    <ReceiptDialog v-if="shown" :receipt="shown" :imports @close="shownId = undefined" />
  </PageFrame>
</template>

<style scoped>
.failure {
  max-width: 320px;
}
.rejected {
  color: var(--high);
  font-weight: 600;
}
</style>
