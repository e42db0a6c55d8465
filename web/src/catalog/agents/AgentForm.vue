<script setup lang="ts">
import { NCheckbox, NCheckboxGroup, NInputNumber } from 'naive-ui'
import type { Schemas } from '@/api/client'
import ChoiceButtons from '@/components/ChoiceButtons.vue'
import FormField from '@/components/FormField.vue'
import { choices, t } from '@/i18n'
import * as lists from '../lists'
import { groupName, GROUPS, optionsOf, packName, toolOptions, WRITE } from '../lists'
import LazySelect from '../parts/LazySelect.vue'
import TextField from '../parts/TextField.vue'
import type { Draft } from './editable'

/** It writes to `draft`. All that it shows comes from the one assembly, until a list is opened. */
defineProps<{ draft: Draft; assembly: Schemas['AgentAssembly'] }>()
const serverOptions = (servers: Schemas['McpServer'][]) => servers.map(({ id, code }) => ({ value: id, label: code }))
const cardOptions = (cards: Schemas['ModelCard'][]) =>
  cards.map(({ id, name, model, enabled }) => ({
    value: id,
    label: [name, model, ...(enabled ? [] : [t('outcome.disabled')])].join(' · '),
  }))
</script>

<template>
  <div class="stack">
    <section class="card">
      <div class="card-head">
        <h2>{{ t('agents.role') }}</h2>
        <span class="muted small">{{ t('agents.inNewChats') }}</span>
      </div>
      <div class="pad fields">
        <TextField v-model="draft.name" :label="t('common.name')" :max="128" />
        <TextField v-model="draft.description" :label="t('catalog.description')" :max="2000" />
        <TextField
          v-model="draft.systemPrompt"
          class="wide"
          :label="t('agents.prompt')"
          :placeholder="t('agents.promptHint')"
          :rows="3"
        />
        <FormField class="wide" :label="t('agents.mode')">
          <ChoiceButtons
            v-model="draft.reasoningMode"
            :label="t('agents.mode')"
            :options="choices('agents.modes', ['plan_execute', 'react'] as const)"
          />
        </FormField>
        <LazySelect
          v-model="draft.modelCardId"
          :label="t('agents.card')"
          :placeholder="t('agents.defaultModel')"
          :known="cardOptions(assembly.modelCard ? [assembly.modelCard] : [])"
          :read="async () => cardOptions(await lists.readCards())"
        />
        <TextField
          v-if="!draft.modelCardId"
          :model-value="draft.modelCode"
          :label="t('agents.modelCode')"
          :placeholder="t('agents.defaultModel')"
          :max="128"
          @update:model-value="draft.modelCode = $event || null"
        />
      </div>
    </section>
    <section class="card">
      <div class="card-head">
        <h2>{{ t('agents.tools') }}</h2>
        <span class="muted small">{{ t('agents.inNextRun') }}</span>
      </div>
      <div class="pad fields">
        <ChoiceButtons
          class="wide"
          :model-value="draft.allTools ? 'all' : 'chosen'"
          :label="t('agents.tools')"
          :options="choices('agents.reach', ['all', 'chosen'])"
          @update:model-value="draft.allTools = $event === 'all'"
        />
        <NCheckboxGroup v-model:value="draft.toolGroups" class="wide row wrap" :aria-label="t('tools.group')">
          <NCheckbox v-for="group in draft.allTools ? [WRITE] : [...GROUPS, WRITE]" :key="group" :value="group">
            {{ groupName(group) }}
          </NCheckbox>
        </NCheckboxGroup>
        <template v-if="!draft.allTools">
          <LazySelect
            v-model="draft.packIds"
            class="wide"
            :label="t('catalog.packs')"
            :known="optionsOf(assembly.packs, packName)"
            :read="async () => optionsOf(await lists.readPacks(), packName)"
          />
        </template>
        <LazySelect
          v-model="draft.toolNames"
          class="wide"
          :label="t('agents.singleTools')"
          :known="toolOptions(assembly.agent.toolNames)"
          :read="() => lists.readToolOptions('base', ...(draft.allTools ? GROUPS : []))"
        />
        <LazySelect
          v-model="draft.mcpServerIds"
          :label="t('square.servers')"
          :known="serverOptions(assembly.mcpServers)"
          :read="async () => serverOptions(await lists.readServers())"
        />
        <FormField :label="t('agents.budget')">
          <NInputNumber
            v-model:value="draft.tokenBudget"
            :min="1"
            :precision="0"
            :show-button="false"
            :placeholder="t('agents.budgetHint')"
          />
        </FormField>
        <LazySelect
          v-model="draft.skillIds"
          :label="t('catalog.skills')"
          :known="optionsOf(assembly.skills)"
          :read="async () => optionsOf(await lists.readSkills())"
        />
        <LazySelect
          v-model="draft.knowledgeBaseIds"
          :label="t('catalog.knowledge')"
          :known="optionsOf(assembly.knowledgeBases)"
          :read="async () => optionsOf(await lists.readBases())"
        />
      </div>
    </section>
    <slot />
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 12px;
}
.wide {
  grid-column: 1 / -1;
}
</style>
