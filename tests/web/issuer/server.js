// oidc-provider on loopback, set up from the documented Keycloak client: `node server.js SITE_URL`.
// Its ID tokens have Keycloak's shape. Each refresh token works once, and using one twice ends the sign-in.
import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import Provider from 'oidc-provider'

const documented = readFileSync(new URL('../../../examples/keycloak-client.json', import.meta.url), 'utf8')
const client = JSON.parse(documented.replaceAll('https://casewise.unit.example', process.argv[2]))
const mapper = client.protocolMappers[0].config
const REALM = '/realms/unit'
const USERS = {
  '7c1e0f5a-52b1-4c0e-9a57-0d6f3b1a8e01': ['alee', 'Ann', 'Lee', '/admin'],
  'b94d27c3-1f68-4d72-8c35-6e2a90c4f702': ['zhangw', '伟', '张', '/finance/admin'],
}
const LOGIN = `<!doctype html><link rel="icon" href="data:,">
  <form method="post"><input name="username" aria-label="Username"><button>Log in</button></form>`

function claims(sub) {
  const [username, given, family, group] = USERS[sub]
  const profile = { preferred_username: username, given_name: given, family_name: family, name: `${given} ${family}` }
  const groups = [mapper['full.path'] === 'true' ? group : group.split('/').pop()]
  return { sub, ...profile, ...(mapper['id.token.claim'] === 'true' && { [mapper['claim.name']]: groups }) }
}

const server = createServer().listen(0, '127.0.0.1')
await once(server, 'listening')
const url = `http://127.0.0.1:${server.address().port}${REALM}`
const provider = new Provider(url, {
  clients: [
    {
      client_id: client.clientId,
      token_endpoint_auth_method: client.publicClient ? 'none' : 'client_secret_basic',
      grant_types: ['authorization_code', 'refresh_token'],
      redirect_uris: client.redirectUris,
      post_logout_redirect_uris: [client.attributes['post.logout.redirect.uris']],
    },
  ],
  clientBasedCORS: (_, origin) => client.webOrigins.includes(origin),
  claims: {
    openid: ['sub', mapper['claim.name']],
    profile: ['preferred_username', 'given_name', 'family_name', 'name'],
  },
  conformIdTokenClaims: false,
  findAccount: (_, sub) => ({ accountId: sub, claims: () => claims(sub) }),
  pkce: { methods: [client.attributes['pkce.code.challenge.method']], required: () => true },
  issueRefreshToken: () => true,
  rotateRefreshToken: true,
  ttl: { IdToken: 300, AccessToken: 300, RefreshToken: 1800, Session: 36000, Grant: 36000, Interaction: 1800 },
  jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
  cookies: { keys: ['testing'] },
  interactions: { url: () => `${REALM}/login` },
  features: {
    devInteractions: { enabled: false },
    rpInitiatedLogout: {
      logoutSource(context, form) {
        context.body = `<!doctype html><link rel="icon" href="data:,">${form}
          <button form="op.logoutForm" name="logout" value="yes">Log out</button>`
      },
    },
  },
})

const sessions = new Set()
provider.on('authorization_code.saved', (code) => sessions.add(code.sessionUid))

async function logIn(request, response) {
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN)
  const username = new URLSearchParams(await text(request)).get('username')
  const accountId = Object.keys(USERS).find((sub) => USERS[sub][0] === username)
  const grant = new provider.Grant({ accountId, clientId: client.clientId })
  grant.addOIDCScope('openid profile')
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  })
}

async function endSessions(response) {
  for (const uid of sessions) await (await provider.Session.findByUid(uid))?.destroy()
  response.end()
}

const serve = provider.callback()
server.on('request', (request, response) => {
  request.originalUrl = request.url
  request.url = request.url.slice(REALM.length)
  if (request.url === '/login') return logIn(request, response)
  if (request.url === '/end-sessions') return endSessions(response)
  return serve(request, response)
})
console.log(url)
