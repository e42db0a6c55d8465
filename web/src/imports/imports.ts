import { useMessage } from 'naive-ui'
import { computed, onScopeDispose, reactive, ref, watch } from 'vue'
import { api, ApiError, ask, explain, type Schemas } from '@/api/client'
import { useLoad } from '@/api/requests'
import { language } from '@/i18n'
import { useCase } from '@/shell/state'

export type Receipt = Schemas['Receipt']
export const isActive = ({ status }: Receipt) => status === 'WAITING' || status === 'RUNNING'

interface Upload {
  key: number
  file: File
  options: Schemas['NewImport']
  id?: string
  sent: number
  started: boolean
  failure: string
}

const AT_ONCE = 3
const POLL_MS = 400
/** A tab in the background may run its timers only once a minute. */
const [RENEW_MS, WAIT_SECONDS] = [20_000, 90]

/** `fetch` cannot report an upload's progress. The link is signed, and takes no token. */
function put(url: string, file: File, onProgress: (share: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const request = new XMLHttpRequest()
    request.open('PUT', url)
    request.setRequestHeader('accept-language', language())
    request.responseType = 'json'
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total)
    request.onerror = () => reject(new ApiError(0, 'NETWORK', ''))
    request.onload = () =>
      request.status < 300 ? resolve() : reject(new Error(request.response?.message ?? `HTTP ${request.status}`))
    request.send(file)
  })
}

/** The case's receipts, kept up to date, and the files on their way to becoming one. */
export function useImports() {
  const [current, message] = [useCase(), useMessage()]
  const page = ref(1)
  const uploads = reactive<Upload[]>([])
  /** Receipts that are newer than the list. */
  const fresh = reactive(new Map<string, Receipt>())
  const list = useLoad(() =>
    ask(
      api.GET('/cases/{case_id}/imports', { params: { path: current.path, query: { page: page.value, limit: 50 } } }),
    ),
  )
  // The server words a receipt's notes.
  watch(language, () => {
    fresh.clear()
    list.reload()
  })
  const added = computed(() =>
    page.value > 1
      ? []
      : [...fresh.values()]
          .filter(({ id }) => mine.has(id) && !list.data?.records.some((one) => one.id === id))
          .reverse(),
  )
  const receipts = computed(() =>
    [...added.value, ...(list.data?.records ?? []).map((one) => fresh.get(one.id) ?? one)].filter(
      ({ id }) => !uploads.some((upload) => upload.id === id),
    ),
  )
  const mine = reactive(new Set<string>())
  const at = (id: string) => ({ params: { path: { ...current.path, import_id: id } } })
  let [keys, here] = [0, true]

  function note(receipt: Receipt) {
    fresh.set(receipt.id, receipt)
    if (receipt.status === 'DONE' || receipt.status === 'UNDONE') current.changed()
  }
  const read = async (id: string) => note(await ask(api.GET('/cases/{case_id}/imports/{import_id}', at(id))))
  const rerun = async (id: string, body: Schemas['Rerun']) =>
    note(await ask(api.POST('/cases/{case_id}/imports/{import_id}/run', { ...at(id), body })))
  const undo = async (id: string) => note(await ask(api.POST('/cases/{case_id}/imports/{import_id}/undo', at(id))))

  /** Storage tells nobody of a cut upload, so the server gives it up unless it hears that it is still going. */
  async function watched(id: string, sending: Promise<void>) {
    const wait = (seconds: number) =>
      ask(api.POST('/cases/{case_id}/imports/{import_id}/wait', { ...at(id), body: { seconds } })).catch(() => {})
    let asked = wait(WAIT_SECONDS)
    const timer = setInterval(() => (asked = wait(WAIT_SECONDS)), RENEW_MS)
    try {
      await sending
    } catch (error) {
      void asked.then(() => wait(0))
      throw error
    } finally {
      clearInterval(timer)
    }
  }

  async function send(upload: Upload) {
    upload.started = true
    try {
      const { id, uploadUrl } = await ask(
        api.POST('/cases/{case_id}/imports', { params: { path: current.path }, body: upload.options }),
      )
      upload.id = id
      await watched(
        id,
        put(uploadUrl, upload.file, (share) => (upload.sent = share)),
      )
      mine.add(id)
      await read(id)
      uploads.splice(uploads.indexOf(upload), 1)
    } catch (error) {
      upload.failure = explain(error)
      if (!here) message.error(`${upload.file.name} · ${upload.failure}`, { duration: 0, closable: true })
    }
    next()
  }

  const warn = (event: Event) => event.preventDefault()

  function next() {
    // Uploads go on after the page is left, but not after the tab is.
    if (uploads.some(({ failure }) => !failure)) addEventListener('beforeunload', warn)
    else removeEventListener('beforeunload', warn)
    const busy = uploads.filter(({ started, failure }) => started && !failure).length
    uploads
      .filter(({ started }) => !started)
      .slice(0, AT_ONCE - busy)
      .forEach(send)
  }

  function add(files: File[], kind: Receipt['kind'], preview: boolean) {
    page.value = 1
    for (const file of files) {
      const options = {
        filename: file.name,
        kind: /\.(pdf|docx|md)$/i.test(file.name) ? 'document' : kind,
        preview,
      } as const
      uploads.push({ key: keys++, file, options, sent: 0, started: false, failure: '' })
    }
    next()
  }

  function retry(upload: Upload) {
    Object.assign(upload, { sent: 0, started: false, failure: '' })
    next()
  }

  // Single receipts, as each reading of the list leaves an audit row. It goes on after the page is left, until the
  // analyst's own files are in, so that the other pages learn of them.
  async function poll() {
    const active = receipts.value.filter((one) => isActive(one) && (here || fresh.has(one.id)))
    const some = active.sort(() => Math.random() - 0.5).slice(0, 8)
    const failed = (await Promise.allSettled(some.map(({ id }) => read(id)))).some(
      ({ status }) => status === 'rejected',
    )
    if (here || (!failed && (active.length || uploads.some(({ failure }) => !failure))))
      setTimeout(poll, failed ? 3000 : POLL_MS)
  }
  void poll()

  onScopeDispose(() => (here = false))
  return reactive({ page, list, added, mine, receipts, uploads, add, retry, rerun, undo })
}

export type Imports = ReturnType<typeof useImports>
