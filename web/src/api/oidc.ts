/** The sign-in at an OIDC issuer. All tabs share it through local storage, and take turns to renew it. */
import { ErrorResponse, UserManager, WebStorageStateStore } from 'oidc-client-ts'
import { language } from '@/i18n'
import type { Config } from './config'

const RENEW_AT = 'casewise.renewAt'
/** An issuer's idle limit may be shorter than its tokens' life. Keycloak's is 30 minutes. */
const LONGEST_GAP_SECONDS = 300
/** Another tab sees a write to local storage a moment later. */
const SETTLE_MS = 100

export type Issuer = ReturnType<typeof connect>

export function connect({ issuer, clientId, scope }: NonNullable<Config['oidc']>) {
  const root = `${location.origin}/`
  const manager = new UserManager({
    authority: issuer,
    client_id: clientId,
    scope,
    redirect_uri: root,
    post_logout_redirect_uri: root,
    userStore: new WebStorageStateStore({ store: localStorage }),
    requestTimeoutInSeconds: 10,
    filterProtocolClaims: false,
    // The library's own renewal follows the access token, and runs in every tab at once.
    automaticSilentRenew: false,
  })
  // Counted from the token's arrival, as this computer's clock may be wrong.
  manager.events.addUserLoaded(({ profile }) => {
    const seconds = Math.min((profile.exp - profile.iat) / 2, LONGEST_GAP_SECONDS)
    localStorage.setItem(RENEW_AT, String(Date.now() + seconds * 1000))
  })

  /** An issuer may end the whole sign-in when one refresh token is used twice. */
  const alone = (work: () => Promise<void>) =>
    navigator.locks.request('casewise.signIn', async () => {
      await work()
      await new Promise((settled) => setTimeout(settled, SETTLE_MS))
    })

  /** The ID token is sent, as not every issuer's access token is a JWT. */
  async function current() {
    const user = await manager.getUser()
    return user?.id_token ? { token: user.id_token, holder: user.profile.sub } : null
  }

  /** Replaces `token`, unless another tab has. A refusal ends the sign-in, and an outage does not. */
  const renew = (token: string) =>
    alone(async () => {
      const user = await manager.getUser()
      if (user?.id_token !== token || !user.refresh_token) return
      try {
        await manager.signinSilent()
      } catch (error) {
        if (error instanceof ErrorResponse && error.error === 'invalid_grant') await manager.removeUser()
      }
    })

  async function renewIfDue() {
    const held = await current()
    if (held && Date.now() >= Number(localStorage.getItem(RENEW_AT))) await renew(held.token)
  }

  function signIn(state: string) {
    const locale = language() === 'zh' ? 'zh-CN' : 'en'
    // Cognito reads `lang`, and other issuers the standard parameter.
    return manager.signinRedirect({ state, ui_locales: locale, extraQueryParams: { lang: locale } })
  }

  /** Gives back the state that `signIn` was given. */
  const finishSignIn = async (answer: string) => String((await manager.signinRedirectCallback(answer)).state)

  async function signOut() {
    const hint = (await current())?.token
    await alone(() => manager.removeUser())
    if (!(await manager.metadataService.getEndSessionEndpoint())) return
    // Cognito has its own names for these two.
    await manager.signoutRedirect({ id_token_hint: hint, extraQueryParams: { client_id: clientId, logout_uri: root } })
  }

  return { current, renew, renewIfDue, signIn, finishSignIn, signOut }
}
