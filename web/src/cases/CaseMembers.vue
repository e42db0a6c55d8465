<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, ask } from '@/api/client'
import { useAction, useLoad } from '@/api/requests'
import { moment } from '@/components/format'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import { t } from '@/i18n'
import { me, useCase } from '@/shell/state'

const [{ path }, action, router, userId] = [useCase(), useAction(), useRouter(), ref('')]
const members = useLoad(() => ask(api.GET('/cases/{case_id}/members', { params: { path } })))

const add = () =>
  action.run(async () => {
    await api.POST('/cases/{case_id}/members', { params: { path }, body: { userId: userId.value.trim() } })
    userId.value = ''
    members.reload()
  })

const remove = (user: string) =>
  action.confirm(t('common.remove'), t('cases.removeMember', { user }), async () => {
    await api.DELETE('/cases/{case_id}/members/{user_id}', { params: { path: { ...path, user_id: user } } })
    if (user === me.value?.userId) await router.push('/')
    else members.reload()
  })
</script>

<template>
  <section class="card">
    <div class="card-head">
      <h2>{{ t('cases.members') }}</h2>
      <span class="muted small">{{ t('cases.membersHint') }}</span>
    </div>
    <LoadState v-slot="{ data }" :load="members">
      <table class="grid">
        <tbody>
          <tr v-for="member in data" :key="member.userId">
            <td class="text">{{ member.userId }}</td>
            <td class="muted">{{ moment(member.createAt) }}</td>
            <td class="figure">
              <button v-if="data.length > 1" class="link" @click="remove(member.userId)">
                {{ t('common.remove') }}
              </button>
            </td>
          </tr>
        </tbody>
      </table>
    </LoadState>
    <form class="filters" @submit.prevent="add">
      <FormField :label="t('cases.user')" :width="280"><NInput v-model:value="userId" placeholder="" /></FormField>
      <NButton attr-type="submit" :disabled="!userId.trim()">{{ t('cases.addMember') }}</NButton>
    </form>
  </section>
</template>
