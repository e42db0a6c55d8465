<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, ask, explain, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import { t } from '@/i18n'
import { me, useCase } from '@/shell/state'
import CaseList from './CaseList.vue'

type Member = Schemas['Member']

const [{ path }, router] = [useCase(), useRouter()]
const [members, text, chosen] = [ref<Member[]>([]), ref(''), ref<string | null>(null)]
const read = async () => (members.value = await ask(api.GET('/cases/{case_id}/members', { params: { path } })))
const found = useLoad(() => ask(api.GET('/users', { params: { query: { text: text.value, limit: 100 } } })))
const label = ({ name, username }: Schemas['NamedUser']) =>
  !username || name === username || name.endsWith(`(${username})`) ? name : `${name} (${username})`
const options = computed(() =>
  found.data?.records
    .filter(({ userId }) => !members.value.some((member) => member.userId === userId))
    .map((user) => ({ value: user.userId, label: label(user) })),
)
const needed = (row: Member, rows: Member[]) => !rows.some((other) => other !== row && other.signedIn)

function opened(open: boolean) {
  if (!open) return
  text.value = ''
  found.reload()
}

async function add() {
  if (!chosen.value) return
  await api.POST('/cases/{case_id}/members', { params: { path }, body: { userId: chosen.value } })
  chosen.value = null
}

async function remove({ userId }: Member) {
  await api.DELETE('/cases/{case_id}/members/{user_id}', { params: { path: { ...path, user_id: userId } } })
  if (userId === me.value?.userId) await router.push('/')
}
</script>

<template>
  <CaseList
    :title="t('cases.members')"
    :hint="t('cases.membersHint')"
    :add-label="t('cases.addMember')"
    :valid="chosen"
    :read
    :add
    :remove
    :needed
    :warning="(member) => t('cases.removeMember', { user: label(member) })"
    :columns="[
      { name: 'name', class: 'text' },
      { name: 'createAt', class: 'muted', text: (member) => moment(member.createAt) },
    ]"
  >
    <template #name="{ row }">
      {{ label(row) }}
      <span v-if="!row.signedIn" class="chip medium">{{ t('cases.neverSignedIn') }}</span>
    </template>
    <FormField :label="t('cases.user')" :width="280">
      <NSelect
        v-model:value="chosen"
        filterable
        remote
        :options
        :loading="found.loading"
        :placeholder="t('cases.findUser')"
        @search="text = $event"
        @update:show="opened"
      >
        <template #empty>
          <span class="muted">{{ found.error ? explain(found.error) : t('cases.noUser') }}</span>
        </template>
      </NSelect>
    </FormField>
  </CaseList>
</template>
