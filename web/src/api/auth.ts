import type { User, UserManager } from 'oidc-client-ts'
import { reactive } from 'vue'
import { config, loadConfig } from './config'

const TOKEN = 'casewise.token'
const SIGNED_OUT = 'casewise.signedOut'
const RENEW_SECONDS = 60

export const auth = reactive({
  signedIn: false,
  /** Counts sign-ins, as a new link may belong to another user. */
  turn: 0,
  method: null as 'link' | 'oidc' | null,
  failure: '',
})
let manager: UserManager | undefined
let renewal: Promise<User | null> | undefined

export async function startAuth() {
  try {
    await loadConfig()
    auth.method = config.oidc ? 'oidc' : 'link'
    auth.signedIn = config.oidc ? await startOidc(config.oidc) : localStorage.getItem(TOKEN) !== null
  } catch (error) {
    auth.failure = (error as Error).message
  }
}

async function startOidc({ issuer, clientId, scope }: NonNullable<typeof config.oidc>): Promise<boolean> {
  const { UserManager } = await import('oidc-client-ts')
  const root = `${location.origin}/`
  manager = new UserManager({
    authority: issuer,
    client_id: clientId,
    scope,
    redirect_uri: root,
    post_logout_redirect_uri: root,
    automaticSilentRenew: false,
  })
  if (new URLSearchParams(location.search).has('state')) {
    const answer = location.href
    history.replaceState(null, '', '/')
    const { state } = await manager.signinRedirectCallback(answer)
    if (typeof state === 'string' && state.startsWith('#/')) history.replaceState(null, '', `/${state}`)
  }
  if (await token()) return true
  if (!sessionStorage.getItem(SIGNED_OUT)) await signIn()
  return false
}

export function takeLinkToken(given: string) {
  if (auth.method !== 'link') return
  localStorage.setItem(TOKEN, given)
  auth.signedIn = true
  auth.turn++
}

/** The ID token is sent, as not every issuer's access token is a JWT. */
export async function token(): Promise<string | null> {
  if (!manager) return localStorage.getItem(TOKEN)
  const user = await manager.getUser()
  if (!user) return null
  const left = user.profile.exp - Date.now() / 1000
  if (left < RENEW_SECONDS && user.refresh_token) {
    renewal ??= manager
      .signinSilent()
      .catch(() => null)
      .finally(() => (renewal = undefined))
    const renewed = await renewal
    if (renewed?.id_token) return renewed.id_token
  }
  return left > 0 ? (user.id_token ?? null) : null
}

export async function signIn() {
  sessionStorage.removeItem(SIGNED_OUT)
  try {
    await manager?.signinRedirect({ state: location.hash })
  } catch (error) {
    auth.failure = (error as Error).message
  }
}

export async function signOut() {
  localStorage.removeItem(TOKEN)
  sessionStorage.setItem(SIGNED_OUT, 'yes')
  auth.signedIn = false
  if (!manager) return
  const hint = (await manager.getUser())?.id_token
  await manager.removeUser()
  if (await manager.metadataService.getEndSessionEndpoint()) {
    // Cognito has its own names for these two.
    const extraQueryParams = { client_id: manager.settings.client_id, logout_uri: manager.settings.redirect_uri }
    await manager.signoutRedirect({ id_token_hint: hint, extraQueryParams })
  }
}
