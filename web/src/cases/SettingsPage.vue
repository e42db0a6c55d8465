<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { reactive, ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, ask } from '@/api/client'
import { edits } from '@/api/edits'
import { useAction } from '@/api/requests'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import ModalDialog from '@/components/ModalDialog.vue'
import PageFrame from '@/components/PageFrame.vue'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'
import CaseMembers from './CaseMembers.vue'
import { LANGUAGES } from './languages'

const [current, action, router] = [useCase(), useAction(), useRouter()]
const params = { path: current.path }
let stored = current.info
const draft = reactive({ name: stored.name, language: stored.language })
/** The name as typed to confirm a deletion. */
const typed = ref<string>()

const save = () =>
  action.run(async () => {
    stored = await ask(api.PATCH('/cases/{case_id}', { params, body: edits(stored, draft) }))
    Object.assign(draft, { name: stored.name, language: stored.language })
    current.changed()
  }, t('common.saved'))

const remove = () =>
  action.run(async () => {
    await api.DELETE('/cases/{case_id}', { params })
    await router.push('/')
  })
</script>

<template>
  <PageFrame narrow>
    <section class="card">
      <div class="card-head">
        <h2>{{ t('cases.general') }}</h2>
        <span class="muted small">
          {{ t('cases.timezone') }} {{ current.info.timezone }} · {{ t('cases.region') }} {{ current.info.region }}
        </span>
      </div>
      <form class="filters" @submit.prevent="save">
        <FormField :label="t('common.name')" :width="360">
          <NInput v-model:value="draft.name" :maxlength="128" />
        </FormField>
        <FormField :label="t('cases.language')">
          <ChoiceButtons v-model="draft.language" :label="t('cases.language')" :options="LANGUAGES" />
        </FormField>
        <NButton type="primary" attr-type="submit" :disabled="!draft.name.trim()">{{ t('common.save') }}</NButton>
      </form>
    </section>
    <CaseMembers />
    <section class="card pad row">
      <div class="grow">
        <h2>{{ t('cases.delete') }}</h2>
        <p class="muted">{{ t('cases.deleteHint') }}</p>
      </div>
      <NButton type="error" ghost @click="typed = ''">{{ t('cases.delete') }}</NButton>
    </section>
    <ModalDialog v-if="typed !== undefined" :title="t('cases.delete')" @close="typed = undefined">
      <div class="stack">
        <p>{{ t('cases.deleteHint') }}</p>
        <FormField :label="t('cases.typeName', { name: current.info.name })">
          <NInput v-model:value="typed" placeholder="" />
        </FormField>
      </div>
      <template #footer>
        <NButton @click="typed = undefined">{{ t('common.cancel') }}</NButton>
        <NButton type="error" :disabled="typed.trim() !== current.info.name" :loading="action.busy" @click="remove">
          {{ t('common.delete') }}
        </NButton>
      </template>
    </ModalDialog>
  </PageFrame>
</template>
