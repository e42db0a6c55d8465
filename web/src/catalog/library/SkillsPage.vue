<script setup lang="ts">
import { GraduationCap } from 'lucide-vue-next'
import { computed, ref } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import LoadState from '@/components/LoadState.vue'
import MarkdownText from '@/components/MarkdownText.vue'
import PageFrame from '@/components/PageFrame.vue'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { isAdmin, readSkills, readToolOptions, toolOptions } from '../lists'
import AddButton from '../parts/AddButton.vue'
import FormDialog from '../parts/FormDialog.vue'
import LazySelect from '../parts/LazySelect.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import TextField from '../parts/TextField.vue'
import ToolChips from '../parts/ToolChips.vue'

const [skills, query] = [useLoad(readSkills), useQuery({ skill: '' })]
const draft = ref<Required<Schemas['NewSkill']> & { id?: string }>()
const skill = computed(() => skills.data?.find(({ id }) => id === query.skill) ?? skills.data?.[0])
const entries = computed(() =>
  (skills.data ?? []).map(({ id, name, toolNames }) => ({ id, name, note: t('tools.count', { n: toolNames.length }) })),
)
const its = (id: string) => ({ params: { path: { skill_id: id } } })

async function save() {
  const { id, ...body } = draft.value!
  if (id) await api.PATCH('/api/ai/v1/skills/{skill_id}', { ...its(id), body })
  else query.skill = (await ask(api.POST('/api/ai/v1/skills', { body }))).id
}
</script>

<template>
  <PageFrame :hint="t('skills.hint')">
    <template #actions>
      <AddButton
        admin
        :label="t('skills.new')"
        @click="draft = { name: '', description: '', instructions: '', toolNames: [] }"
      />
    </template>
    <LoadState :load="skills">
      <EmptyState
        v-if="!skill"
        class="card"
        :icon="GraduationCap"
        :title="t('skills.none')"
        :hint="t('skills.noneHint')"
      />
      <SplitView v-else :entries :chosen="skill.id" :label="t('catalog.skills')" @choose="query.skill = $event">
        <section class="card">
          <div class="card-head">
            <h2 class="grow">{{ skill.name }}</h2>
            <RowActions
              v-if="isAdmin"
              :name="skill.name"
              :warning="t('skills.deleteWarning')"
              :remove="() => api.DELETE('/api/ai/v1/skills/{skill_id}', its(skill!.id))"
              @edit="draft = { ...skill }"
              @removed="skills.reload"
            />
          </div>
          <dl class="pad facts" style="row-gap: 12px">
            <dt>{{ t('skills.when') }}</dt>
            <dd>{{ skill.description }}</dd>
            <dt>{{ t('agents.tools') }}</dt>
            <dd><ToolChips :codes="skill.toolNames" /></dd>
            <dt>{{ t('skills.instructions') }}</dt>
            <dd><MarkdownText :text="skill.instructions" /></dd>
          </dl>
        </section>
      </SplitView>
    </LoadState>
    <FormDialog
      v-if="draft"
      :title="t(draft.id ? 'catalog.edit' : 'skills.new')"
      :width="680"
      :valid="draft.name.trim() && draft.description.trim() && draft.instructions.trim()"
      :save
      @saved="skills.reload"
      @close="draft = undefined"
    >
      <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
      <TextField v-model="draft.description" :label="t('skills.when')" :hint="t('skills.whenHint')" :max="300" />
      <TextField v-model="draft.instructions" :label="t('skills.instructions')" :rows="7" />
      <LazySelect
        v-model="draft.toolNames"
        :label="t('agents.tools')"
        :hint="t('skills.toolsHint')"
        :known="toolOptions(draft.toolNames)"
        :read="readToolOptions"
      />
    </FormDialog>
  </PageFrame>
</template>
