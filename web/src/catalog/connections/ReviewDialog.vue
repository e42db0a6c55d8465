<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui'
import { computed } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/api/requests'
import ModalDialog from '@/components/ModalDialog.vue'
import { t } from '@/i18n'
import { isAdmin } from '../lists'

const props = defineProps<{ serverId: string; tool: Schemas['McpTool'] }>()
const emit = defineEmits<{ close: []; settled: [] }>()
const action = useAction()
const linesOf = (definition: unknown) => (definition ? JSON.stringify(definition, null, 2).split('\n') : [])

/** What lies between the two texts' common start and end is marked, so a changed line is never left unmarked. */
const sides = computed(() => {
  const [old, now] = [linesOf(props.tool.definition), linesOf(props.tool.pending)]
  const shorter = Math.min(old.length, now.length)
  let [start, end] = [0, 0]
  while (start < shorter && old[start] === now[start]) start++
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++
  return Object.entries({ accepted: old, pending: now })
    .filter(([, lines]) => lines.length)
    .map(([name, lines]) => ({
      name,
      lines: lines.map((text, at) => ({ text, marked: shorter > 0 && at >= start && at < lines.length - end })),
    }))
})

async function accept() {
  const params = { path: { server_id: props.serverId, code: props.tool.code } }
  // The digest is that of the definition on the screen, so a later one is refused.
  const body = { digest: props.tool.digest! }
  await action.run(
    () => api.POST('/api/ai/v1/mcp-servers/{server_id}/tools/{code}/accept', { params, body }),
    t('square.acceptedNow'),
  )
  emit('settled')
  emit('close')
}
</script>

<template>
  <ModalDialog :title="tool.code" :width="sides.length > 1 ? 940 : 620" @close="emit('close')">
    <div class="stack">
      <NAlert v-if="tool.pending" :type="tool.status === 'INVALID' ? 'error' : 'warning'" :bordered="false">
        {{ t(tool.status === 'INVALID' ? 'square.invalidHint' : 'square.reviewHint') }}
      </NAlert>
      <div class="row" style="align-items: stretch">
        <section
          v-for="{ name, lines } in sides"
          :key="name"
          class="grow stack tight"
          :class="name"
          :aria-label="t(`square.${name}`)"
        >
          <h3>{{ t(`square.${name}`) }}</h3>
          <code class="small">
            <component :is="marked ? 'mark' : 'span'" v-for="({ text, marked }, at) in lines" :key="at" v-text="text" />
          </code>
        </section>
      </div>
    </div>
    <template v-if="isAdmin && ['NEW', 'CHANGED'].includes(tool.status)" #footer>
      <NButton @click="emit('close')">{{ t('common.cancel') }}</NButton>
      <NButton type="primary" :loading="action.busy" @click="accept">{{ t('square.accept') }}</NButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
code {
  flex: 1;
  padding: 8px 0;
  border-radius: 6px;
  background: var(--wash);
}
code > * {
  display: block;
  padding: 0 12px;
  color: inherit;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.accepted mark {
  background: #fbeae8;
}
.pending mark {
  background: #e4f3ec;
}
</style>
