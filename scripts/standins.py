"""Stand-ins for what the functions reach on AWS, on one loopback port: S3 and Secrets Manager, and an issuer."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterable
from typing import Self
from wsgiref.types import StartResponse, WSGIEnvironment

import boto3
import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import make_server

CLIENT = "casewise"
REGION = "us-east-1"


class StandIns:
    """`allows` may refuse an AWS request, as IAM would."""

    def __init__(self, allows: Callable[[Request], bool] = lambda _: True) -> None:
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._allows = allows
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._key = rsa.generate_private_key(65537, 2048)
        self._server = make_server("127.0.0.1", 0, self._application, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        self.aws = boto3.Session("testing", "testing", region_name=REGION)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def token(self, user: str, *, admin: bool = False, issuer: str = "") -> str:
        claims = {"iss": issuer or self.url, "aud": CLIENT, "exp": int(time.time()) + 12 * 3600}
        return jwt.encode(claims | {"sub": user, "groups": ["admin"] * admin}, self._key, "RS256", {"kid": "1"})

    def _application(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        documents = {
            "/.well-known/openid-configuration": {"jwks_uri": f"{request.host_url}.well-known/keys"},
            "/.well-known/keys": {"keys": [RSAAlgorithm.to_jwk(self._key.public_key(), as_dict=True) | {"kid": "1"}]},
        }
        if request.path in documents:
            return Response(json.dumps(documents[request.path]), mimetype="application/json")(environ, start_response)
        if not self._allows(request):
            return Response("<Error><Code>AccessDenied</Code></Error>", 403)(environ, start_response)
        answer: Iterable[bytes] = self._moto(environ, start_response)
        return answer
