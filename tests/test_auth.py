import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from casewise.api.auth import local_token
from casewise.domain.types import User
from tests.support.keys import AUDIENCE, issuer


def me(client, token):
    response = client.get("/me", headers={"authorization": f"Bearer {token}"})
    return response.json() if response.is_success else response.status_code


def test_a_local_token_must_be_this_servers_and_current(ann):
    claims = {"iss": "casewise-local", "sub": "eve", "exp": time.time() + 60}
    bad = [local_token(User("eve"), hours=-1), jwt.encode(claims, "k" * 32), jwt.encode(claims, None, "none"), "a.b.c"]

    assert [me(ann, token) for token in bad] == [401] * 4
    assert me(ann, local_token(User("root", admin=True))) == {"userId": "root", "admin": True}


def test_with_an_issuer_only_its_tokens_for_this_client_count(ann, configure):
    local = local_token(User("eve"))
    with issuer() as (url, sign):
        configure(oidc_issuer=url, oidc_audience=AUDIENCE)
        bad = [
            local,
            sign(aud="another-app"),
            sign(aud=None),
            sign(iss="http://127.0.0.1:9"),
            sign(exp=time.time() - 600),
            sign(exp=None),
            sign(sub=None),
            sign(ec.generate_private_key(ec.SECP256R1())),
        ]

        assert [me(ann, token) for token in bad] == [401] * len(bad)
        assert me(ann, sign(**{"cognito:groups": ["admin"]})) == {"userId": "dana", "admin": True}
        assert me(ann, sign(aud=None, client_id=AUDIENCE, **{"cognito:groups": "administrators"}))["admin"] is False


def test_an_issuer_that_is_down_is_no_bad_token(ann, configure):
    with issuer() as (url, sign):
        configure(oidc_issuer=url, oidc_audience=AUDIENCE)

    assert me(ann, sign()) == 503
