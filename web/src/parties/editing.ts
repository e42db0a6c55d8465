import { useAction } from '@/api/requests'
import { t } from '@/i18n'
import { useCase } from '@/shell/state'

/** Runs an edit of parties. The pages load again after a refusal too, since its usual cause is that they were stale. */
export function useEditing() {
  const [current, action] = [useCase(), useAction()]
  return {
    at: (handle: string) => ({ path: { ...current.path, handle } }),
    edit: <T>(request: () => Promise<T>, success: string | ((result: T) => string) = t('common.saved')) =>
      action.run(() => request().finally(current.changed), success),
  }
}
