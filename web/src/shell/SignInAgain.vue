<script setup lang="ts">
import { KeyRound } from 'lucide-vue-next'
import { NButton, NModal } from 'naive-ui'
import { auth, signInAgain, signOut } from '@/api/auth'
import EmptyState from '@/components/EmptyState.vue'
import { t } from '@/i18n'
</script>

<template>
  <!-- It fills the window, so that a screen left alone shows no case. -->
  <NModal :show="auth.expired" :mask-closable="false" :close-on-esc="false" transform-origin="center">
    <div class="cover" role="alertdialog" aria-modal="true" :aria-label="t('auth.expired')">
      <EmptyState class="card" :icon="KeyRound" :title="t('auth.expired')" :hint="t(`auth.again.${auth.method}`)">
        <div class="row">
          <NButton v-if="auth.method === 'oidc'" type="primary" @click="signInAgain">
            {{ t('auth.signInAgain') }}
          </NButton>
          <NButton @click="signOut">{{ t('auth.signOut') }}</NButton>
        </div>
      </EmptyState>
    </div>
  </NModal>
</template>

<style scoped>
.cover {
  width: 100vw;
  height: 100vh;
  display: grid;
  place-content: center;
  padding: 16px;
  background: #fff;
}
</style>
