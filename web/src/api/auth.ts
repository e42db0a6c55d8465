/** Who is signed in. When a sign-in ends under an open page, the page stays and its requests wait for the next one. */
import { reactive, watch } from 'vue'
import { config, loadConfig } from './config'
import type { Issuer } from './oidc'

const TOKEN = 'casewise.token'
const SIGNED_OUT = 'casewise.signedOut'
/** The address of a window that only signs in, and then closes. */
const AGAIN = '#sign-in-again'
const CHECK_MS = 15_000

export const auth = reactive({
  signedIn: false,
  /** The sign-in has ended, and the page is waiting for its user to sign in again. */
  expired: false,
  /** Counts fresh starts. Nothing that was typed or asked in one turn belongs to the next. */
  turn: 0,
  method: null as 'link' | 'oidc' | null,
  failure: '',
})
let issuer: Issuer | undefined
let held: { token: string; holder: string } | null = null
/** Until the server has accepted a request, the page holds nothing worth keeping. */
let accepted = false

const showFailure = (error: Error) => void (auth.failure = error.message)

export async function startAuth() {
  try {
    await loadConfig()
    auth.method = config.oidc ? 'oidc' : 'link'
    if (config.oidc) issuer = (await import('./oidc')).connect(config.oidc)
    addEventListener('storage', () => void followStorage())
    if (issuer) await startOidc(issuer)
    else await followStorage()
  } catch (error) {
    showFailure(error as Error)
  }
}

async function startOidc({ finishSignIn, renewIfDue }: Issuer) {
  const keepAlive = () => renewIfDue().then(followStorage)
  setInterval(keepAlive, CHECK_MS)
  if (location.hash === AGAIN) return signIn()
  if (new URLSearchParams(location.search).has('state')) {
    const answer = location.href
    history.replaceState(null, '', '/')
    const place = await finishSignIn(answer)
    if (place === AGAIN) window.close()
    if (place.startsWith('#/')) history.replaceState(null, '', `/${place}`)
  }
  await keepAlive()
  if (!auth.signedIn && !localStorage.getItem(SIGNED_OUT)) await signIn()
}

/** Two links are one person's if their tokens differ only in when they expire. */
function fromLink(token: string | null) {
  if (token === null) return null
  try {
    const claims = JSON.parse(atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/')))
    return { token, holder: JSON.stringify({ ...claims, exp: 0 }) }
  } catch {
    return { token, holder: token }
  }
}

/** Takes up what this tab or another has stored: a renewal, a sign-in, its end or a sign-out. */
async function followStorage() {
  const stored = issuer ? await issuer.current() : fromLink(localStorage.getItem(TOKEN))
  if (localStorage.getItem(SIGNED_OUT)) {
    held = null
    return closePages()
  }
  if (!stored) return expire()
  if (stored.token === held?.token) return
  if (stored.holder !== held?.holder) nextTurn()
  held = stored
  Object.assign(auth, { signedIn: true, expired: false, failure: '' })
}

function nextTurn() {
  accepted = false
  auth.turn++
}

function expire() {
  if (accepted) auth.expired = true
  else closePages()
}

function closePages() {
  if (auth.signedIn) nextTurn()
  Object.assign(auth, { signedIn: false, expired: false })
}

export function takeLinkToken(given: string) {
  if (auth.method !== 'link') return
  localStorage.removeItem(SIGNED_OUT)
  localStorage.setItem(TOKEN, given)
  // Opening a link starts afresh, unless the page was waiting for one.
  if (!auth.expired) held = null
  void followStorage()
}

/** Sends a request as the user. The server refuses a token before it does anything, so sending again is safe. */
export async function fetchSignedIn(request: Request): Promise<Response> {
  const turn = auth.turn
  for (let renewed = false; ; renewed = !renewed) {
    const token = held?.token ?? ''
    request.headers.set('authorization', `Bearer ${token}`)
    const response = await fetch(request.clone())
    if (turn !== auth.turn) return response
    if (response.status !== 401) {
      accepted = true
      return response
    }
    if (!renewed) await issuer?.renew(token)
    await followStorage()
    if (turn !== auth.turn) return response
    if (held?.token === token) {
      if (issuer && !accepted) auth.failure = (await response.clone().json()).message
      expire()
    }
    if (auth.expired) await new Promise((over) => watch(() => auth.expired, over, { once: true }))
    if (turn !== auth.turn) return response
  }
}

export async function signIn() {
  localStorage.removeItem(SIGNED_OUT)
  await issuer?.signIn(location.hash).catch(showFailure)
}

/** In a window of its own, as leaving this page would lose what was typed. */
export function signInAgain() {
  window.open(`/${AGAIN}`, '_blank', 'popup,width=520,height=720')
}

export async function signOut() {
  localStorage.setItem(SIGNED_OUT, 'yes')
  localStorage.removeItem(TOKEN)
  closePages()
  await issuer?.signOut().catch(showFailure)
}
