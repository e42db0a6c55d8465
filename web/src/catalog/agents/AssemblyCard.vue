<script setup lang="ts">
import { NAlert } from 'naive-ui'
import { computed, ref, shallowRef } from 'vue'
import type { Schemas } from '@/api/client'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { byGroup, groupName, toolName } from '../lists'
import OutcomeChip from '../parts/OutcomeChip.vue'
import DecisionView from '../policies/DecisionView.vue'
import { TONES } from '../policies/subjects'
import PoolDialog from '../tools/PoolDialog.vue'

const props = defineProps<{ assembly: Schemas['AgentAssembly']; unsaved: boolean }>()
const [previewing, asked] = [ref(false), shallowRef<Schemas['ToolDecision']>()]
const groups = computed(() => byGroup([...props.assembly.tools, ...props.assembly.mcpTools]))
const lacking = computed(() => props.assembly.skills.filter(({ missingTools }) => missingTools.length))
</script>

<template>
  <section class="card" :aria-label="t('agents.assembly')">
    <div class="card-head">
      <h2 class="grow">{{ t('agents.assembly') }}</h2>
      <button class="link" @click="previewing = true">{{ t('tools.pool') }}</button>
    </div>
    <div class="pad stack">
      <p class="muted small">{{ t(unsaved ? 'agents.asSaved' : 'agents.assemblyHint') }}</p>
      <NAlert v-if="assembly.modelCard?.enabled === false" type="error" :bordered="false">
        {{ t('agents.cardOff') }}
      </NAlert>
      <NAlert v-for="{ id, name, missingTools } in lacking" :key="id" type="warning" :bordered="false">
        {{ t('agents.lacks', { name, tools: missingTools.map(toolName).join(' · ') }) }}
      </NAlert>
      <div>
        <h3 class="muted small">{{ t('models.model') }}</h3>
        {{ [assembly.modelCard?.name, assembly.modelName].filter(Boolean).join(' · ') || t('agents.noModel') }}
      </div>
      <div v-for="{ group, tools } in groups" :key="group">
        <h3 class="muted small">{{ groupName(group) }}</h3>
        <div class="row wrap tools">
          <button v-for="{ code, decision } in tools" :key="code" class="chip" :title="code" @click="asked = decision">
            {{ toolName(code) }}
            <OutcomeChip v-if="decision.outcome !== 'allowed'" :outcome="decision.outcome" />
          </button>
        </div>
      </div>
      <div v-if="assembly.policies.length">
        <h3 class="muted small">{{ t('catalog.policies') }}</h3>
        <p v-for="{ id, effect, tool, agentId } in assembly.policies" :key="id" class="row wrap tools">
          <span class="chip" :class="TONES[effect]">{{ t(`policies.effects.${effect}`) }}</span>
          <code class="small">{{ tool }}</code>
          <span v-if="!agentId" class="muted small">{{ t('policies.everyAgent') }}</span>
        </p>
      </div>
    </div>
    <PoolDialog
      v-if="previewing"
      :hint="t('agents.poolHint')"
      :read="async () => assembly.definitions"
      @close="previewing = false"
    />
    <ModalDialog v-if="asked" :title="toolName(asked.code)" :width="600" @close="asked = undefined">
      <DecisionView :decision="asked" />
    </ModalDialog>
  </section>
</template>

<style scoped>
.tools {
  gap: 4px;
  margin-top: 4px;
  overflow-wrap: anywhere;
}
button.chip {
  border: 0;
  font-family: inherit;
  line-height: inherit;
  text-align: left;
  cursor: pointer;
}
button.chip:hover {
  color: var(--accent);
}
.chip > .chip {
  margin: -1px -8px -1px 2px;
  font-weight: 600;
}
</style>
