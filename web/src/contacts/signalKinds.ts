import { api, ask } from '@/api/client'

/** The server declares each kind of signal, with its label and the page that shows it. */
export const loadSignalKinds = (path: { case_id: string }) =>
  ask(api.GET('/cases/{case_id}/signals/kinds', { params: { path } }))
