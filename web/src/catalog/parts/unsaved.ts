import { useDialog } from 'naive-ui'
import { onUnmounted } from 'vue'
import { onBeforeRouteLeave } from 'vue-router'
import { t } from '@/i18n'

/** Asks before a page with unsaved edits is left. */
export function useUnsavedWarning(unsaved: () => boolean) {
  const dialog = useDialog()
  const warn = (event: Event) => unsaved() && event.preventDefault()
  addEventListener('beforeunload', warn)
  onUnmounted(() => removeEventListener('beforeunload', warn))
  onBeforeRouteLeave(
    () =>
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
      ),
  )
}
