import type { Middleware } from 'openapi-fetch'
import { onUnmounted } from 'vue'
import { api, ApiError } from '@/api/client'

const EVERY = 30_000

/** Calls `lost` once the open case is no longer the user's: after a refusal, on return to the tab, or in half a minute. */
export function useMembershipWatch(caseId: () => string | undefined, lost: () => void) {
  let checking = false

  async function check() {
    const id = caseId()
    if (!id || checking || document.hidden) return
    checking = true
    await api.GET('/cases/{case_id}', { params: { path: { case_id: id } } }).catch((error) => {
      if (error instanceof ApiError && [403, 404].includes(error.status) && id === caseId()) lost()
    })
    checking = false
  }

  const refusals: Middleware = { onResponse: ({ response }) => void (response.status === 403 && check()) }
  const timer = setInterval(check, EVERY)
  api.use(refusals)
  document.addEventListener('visibilitychange', check)
  onUnmounted(() => {
    clearInterval(timer)
    api.eject(refusals)
    document.removeEventListener('visibilitychange', check)
  })
}
