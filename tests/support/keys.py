"""An OIDC issuer's published keys on loopback, and tokens signed with them."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

AUDIENCE = "casewise-web"


@contextmanager
def issuer():
    """Yields the issuer's URL and a function that signs claims."""
    key = ec.generate_private_key(ec.SECP256R1())
    public = jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": "one", "use": "sig"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"jwks_uri": f"{url}/keys", "keys": [public]}).encode())

        def log_message(self, *_):
            pass

    def sign(signer=key, **claims):
        claims = {"iss": url, "aud": AUDIENCE, "sub": "dana", "exp": time.time() + 600} | claims
        return jwt.encode({k: v for k, v in claims.items() if v is not None}, signer, "ES256", {"kid": "one"})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield url, sign
        server.shutdown()
