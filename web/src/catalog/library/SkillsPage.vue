<script setup lang="ts">
import { GraduationCap } from 'lucide-vue-next'
import { defineAsyncComponent } from 'vue'
import { api, ask, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import { useQuery } from '@/components/query'
import { t } from '@/i18n'
import { isAdmin, readSkills, readToolOptions, toolOptions } from '../lists'
import LazySelect from '../parts/LazySelect.vue'
import ListPage from '../parts/ListPage.vue'
import RowActions from '../parts/RowActions.vue'
import SplitView from '../parts/SplitView.vue'
import TextField from '../parts/TextField.vue'
import ToolChips from '../parts/ToolChips.vue'

// No other page of the catalog needs it.
const MarkdownText = defineAsyncComponent(() => import('@/components/MarkdownText.vue'))
const [skills, query] = [useLoad(readSkills), useQuery({ skill: '' })]
const blank = { name: '', description: '', instructions: '', toolNames: [] as string[] }
const entry = ({ name, toolNames }: Schemas['Skill']) => ({ name, note: t('tools.count', { n: toolNames.length }) })
const its = (id: string) => ({ params: { path: { skill_id: id } } })
const create = async (body: typeof blank) => (query.skill = (await ask(api.POST('/api/ai/v1/skills', { body }))).id)
const update = (id: string, body: Partial<typeof blank>) =>
  api.PATCH('/api/ai/v1/skills/{skill_id}', { ...its(id), body })
</script>

<template>
  <ListPage
    texts="skills"
    admin
    :blank
    :needs="['name', 'description', 'instructions']"
    :create
    :update
    :width="680"
    @saved="skills.reload"
  >
    <template #default="{ edit }">
      <SplitView
        v-slot="{ row: skill }"
        v-model="query.skill"
        texts="skills"
        :load="skills"
        :entry
        :icon="GraduationCap"
        :label="t('catalog.skills')"
      >
        <section class="card">
          <div class="card-head">
            <h2 class="grow">{{ skill.name }}</h2>
            <RowActions
              v-if="isAdmin"
              :name="skill.name"
              :warning="t('skills.deleteWarning')"
              :remove="() => api.DELETE('/api/ai/v1/skills/{skill_id}', its(skill.id))"
              @edit="edit(skill)"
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
    </template>
    <template #form="{ draft }">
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
    </template>
  </ListPage>
</template>
