<script setup lang="ts">
import { Sparkles } from 'lucide-vue-next'
import { NButton, NCheckbox, NInputNumber, useMessage } from 'naive-ui'
import { computed, watchEffect } from 'vue'
import { useRoute } from 'vue-router'
import { api, ask, explain } from '@/api/client'
import { useLoad } from '@/api/requests'
import EmptyState from '@/components/EmptyState.vue'
import FilterBar from '@/components/FilterBar.vue'
import FilterSelect from '@/components/FilterSelect.vue'
import FormField from '@/components/FormField.vue'
import LoadState from '@/components/LoadState.vue'
import PageFrame from '@/components/PageFrame.vue'
import PageTurner from '@/components/PageTurner.vue'
import { OF_SUBJECTS, useQuery } from '@/components/query'
import TableExport from '@/components/TableExport.vue'
import TextFilter from '@/components/TextFilter.vue'
import { choices, t } from '@/i18n'
import { useAnalysis } from '@/insight/analysis'
import { type Tag, TAGS } from '@/parties/tags'
import { imports } from '@/shell/icons'
import { useCase } from '@/shell/state'
import PairTable from './PairTable.vue'

const [current, analysis, route, message] = [useCase(), useAnalysis(), useRoute(), useMessage()]
const query = useQuery({
  ...OF_SUBJECTS,
  monthVal: 2,
  otherName: null as string | null,
  otherPhone: null as string | null,
  hideTags: [] as Tag[],
  byPerson: false,
  sort: null as string | null,
})
const filters = computed(() => {
  const { page: _, sort: __, ...filters } = query
  return filters
})
const pairs = useLoad(async () => {
  void current.version
  const applied = filters.value
  return {
    applied,
    ...(await ask(api.GET('/cases/{case_id}/continuous', { params: { path: current.path, query: { ...query } } }))),
  }
})
watchEffect(() => Object.assign(analysis, { filters: filters.value, pageQuery: route.query }))

function analyse() {
  if (!current.subjects.length) message.info(t('pairs.importFirst'))
  else if (pairs.error) message.error(explain(pairs.error))
  else if (!pairs.loading && !pairs.data?.total) message.info(t('pairs.nothingToAnalyse'))
  else void analysis.start(filters.value)
}
</script>

<template>
  <PageFrame :hint="t('pairs.hint')">
    <FilterBar v-if="current.subjects.length" :query>
      <template #first>
        <FormField :label="t('pairs.otherName')" :width="124">
          <TextFilter v-model="query.otherName" :placeholder="t('pairs.contains')" />
        </FormField>
        <FormField :label="t('pairs.otherPhone')" :width="132">
          <TextFilter v-model="query.otherPhone" :placeholder="t('pairs.contains')" />
        </FormField>
        <FormField :label="t('pairs.monthVal')" :width="104">
          <NInputNumber
            :value="query.monthVal"
            :min="1"
            :max="1200"
            :precision="0"
            placeholder="2"
            @update:value="$event && (query.monthVal = $event)"
          />
        </FormField>
      </template>
      <FilterSelect
        v-model="query.hideTags"
        :label="t('pairs.hide')"
        :width="150"
        :options="choices('tag', TAGS)"
        :placeholder="t('pairs.nobody')"
      />
      <NCheckbox v-model:checked="query.byPerson" style="margin-bottom: 5px">{{ t('pairs.byPerson') }}</NCheckbox>
    </FilterBar>
    <section class="card">
      <div class="card-head">
        <h2 class="grow">{{ t('pairs.title') }}</h2>
        <TableExport table="continuous" :query="{ ...filters, sort: query.sort }" :disabled="!pairs.data?.total" />
        <NButton type="primary" @click="analyse">
          <template #icon><Sparkles :size="15" /></template>
          {{ t('pairs.analyse') }}
        </NButton>
      </div>
      <LoadState :load="pairs" :empty="!pairs.data?.total">
        <template #empty>
          <EmptyState
            v-if="!current.subjects.length"
            :icon="imports"
            :title="t('pairs.noRecords')"
            :hint="t('pairs.noRecordsHint')"
          >
            <NButton @click="$router.push({ name: 'imports' })">{{ t('pairs.import') }}</NButton>
          </EmptyState>
          <EmptyState v-else :title="t('pairs.none')" :hint="t('pairs.noneHint')">
            <NButton @click="analysis.start(filters)">{{ t('pairs.anyway') }}</NButton>
          </EmptyState>
        </template>
        <template #default="{ data }">
          <div class="row wrap legend muted small">
            <span v-for="state in ['kept', 'short', 'silent', 'missing']" :key="state" class="row">
              <i class="month" :class="state" />
              {{ t(`strip.${state}`) }}
            </span>
          </div>
          <PairTable v-model:sort="query.sort" :pairs="data.records" :filters="data.applied" />
          <PageTurner v-model="query.page" :of="data">
            {{ t('common.zone', { zone: current.info.timezone }) }}
          </PageTurner>
        </template>
      </LoadState>
    </section>
  </PageFrame>
</template>

<style scoped>
.legend {
  justify-content: flex-end;
  gap: 2px 14px;
  padding: 6px 14px 0;
  background: #f9fafc;
}
.legend .row {
  gap: 5px;
}
.legend .month {
  flex: none;
  width: 11px;
  height: 11px;
}
@container (max-width: 580px) {
  .legend {
    display: none;
  }
}
</style>
