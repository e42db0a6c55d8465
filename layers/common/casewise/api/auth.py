"""Who is calling. Tokens come from the stage's OIDC issuer or, where there is none, from the local server."""

import json
import time
import urllib.request
from functools import cache
from typing import Any

import jwt

from casewise.domain.errors import Unauthorized, Unavailable
from casewise.domain.types import User
from casewise.infra.settings import settings
from casewise.infra.signing import signing_key

LOCAL = "casewise-local"
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384"]


def authenticate(header: str) -> User:
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Unauthorized("authorization: send a bearer token.")
    config = settings()
    try:
        claims = _issued_claims(token) if config.oidc_issuer else _local_claims(token)
    except (jwt.PyJWKClientConnectionError, OSError) as error:
        raise Unavailable("The sign-in service cannot be reached.", code="ISSUER_UNAVAILABLE") from error
    except (jwt.PyJWTError, UnicodeError):
        raise Unauthorized("authorization: the token is not valid, or has expired.") from None
    name, groups = claims.get(config.user_claim), claims.get(config.groups_claim)
    if not isinstance(name, str) or not name:
        raise Unauthorized(f"authorization: the token has no {config.user_claim}.")
    return User(name, admin=isinstance(groups, list) and config.admin_group in groups)


def local_token(user: User, hours: float = 12) -> str:
    config = settings()
    claims = {
        "iss": LOCAL,
        "exp": int(time.time() + hours * 3600),
        config.user_claim: user.id,
        config.groups_claim: [config.admin_group] * user.admin,
    }
    return jwt.encode(claims, signing_key("tokens"), "HS256")


def _local_claims(token: str) -> dict[str, Any]:
    return jwt.decode(token, signing_key("tokens"), ["HS256"], issuer=LOCAL, options={"require": ["exp"]})


def _issued_claims(token: str) -> dict[str, Any]:
    config = settings()
    key = _keys(config.oidc_issuer).get_signing_key_from_jwt(token)
    claims = jwt.decode(
        token, key, ALGORITHMS, issuer=config.oidc_issuer, leeway=30, options={"require": ["exp"], "verify_aud": False}
    )
    # Cognito's access tokens name their client in `client_id` and have no `aud`.
    audience = claims.get("aud", claims.get("client_id"))
    if not config.oidc_audience or config.oidc_audience not in (audience if isinstance(audience, list) else [audience]):
        raise jwt.InvalidAudienceError
    return claims


@cache
def _keys(issuer: str) -> jwt.PyJWKClient:
    with urllib.request.urlopen(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=5) as response:
        return jwt.PyJWKClient(json.load(response)["jwks_uri"], timeout=5)
