import { useDialog } from 'naive-ui'
import { onUnmounted } from 'vue'
import { onBeforeRouteLeave, onBeforeRouteUpdate, useRouter } from 'vue-router'
import { t } from '@/i18n'

function useLeaveQuestion(unsaved: () => boolean) {
  const dialog = useDialog()
  return () =>
    !unsaved() ||
    new Promise<boolean>((leave) =>
      dialog.warning({
        title: t('catalog.unsaved'),
        content: t('catalog.leave'),
        positiveText: t('catalog.discard'),
        negativeText: t('common.cancel'),
        onPositiveClick: () => leave(true),
        onAfterLeave: () => leave(false),
      }),
    )
}

/** Asks before a page with unsaved edits is left, also for another page of its kind. */
export function useUnsavedWarning(unsaved: () => boolean) {
  const mayLeave = useLeaveQuestion(unsaved)
  const warn = (event: Event) => unsaved() && event.preventDefault()
  addEventListener('beforeunload', warn)
  onUnmounted(() => removeEventListener('beforeunload', warn))
  onBeforeRouteLeave(mayLeave)
  onBeforeRouteUpdate((to, from) => to.path === from.path || mayLeave())
}

/** Asks before Back or Forward takes a dialog's draft away. A dialog that saves and then moves on is not asked. */
export function useBackWarning(unsaved: () => boolean) {
  const [router, mayLeave] = [useRouter(), useLeaveQuestion(unsaved)]
  // The browser has already moved when the router hears of Back, whereas the app's own moves come after the guards.
  onUnmounted(
    router.beforeEach(
      (to, from) => to.fullPath === from.fullPath || router.options.history.location !== to.fullPath || mayLeave(),
    ),
  )
}
