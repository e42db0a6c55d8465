<script setup lang="ts">
import { NInput } from 'naive-ui'
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, ask } from '@/api/client'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import { me, useCase } from '@/shell/state'
import CaseList from './CaseList.vue'

const [{ path }, router, typed] = [useCase(), useRouter(), ref('')]
const read = () => ask(api.GET('/cases/{case_id}/members', { params: { path } }))

async function add() {
  await api.POST('/cases/{case_id}/members', { params: { path }, body: { userId: typed.value.trim() } })
  typed.value = ''
}

async function remove({ userId }: { userId: string }) {
  await api.DELETE('/cases/{case_id}/members/{user_id}', { params: { path: { ...path, user_id: userId } } })
  if (userId === me.value?.userId) await router.push('/')
}
</script>

<template>
  <CaseList
    :title="t('cases.members')"
    :hint="t('cases.membersHint')"
    :add-label="t('cases.addMember')"
    :valid="typed.trim()"
    :read
    :add
    :remove
    :warning="({ userId }) => t('cases.removeMember', { user: userId })"
    keep-last
  >
    <template #row="{ row }">
      <td class="text">{{ row.userId }}</td>
      <td class="muted">{{ moment(row.createAt) }}</td>
    </template>
    <FormField :label="t('cases.user')" :width="280"><NInput v-model:value="typed" placeholder="" /></FormField>
  </CaseList>
</template>
