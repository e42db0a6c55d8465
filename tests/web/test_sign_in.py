import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from playwright.sync_api import expect


class Issuer(BaseHTTPRequestHandler):
    """Signs in Ann without asking. Its first ID token is about to expire."""

    def log_message(self, *_):
        pass

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"content-type": "application/json", "access-control-allow-origin": "*", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        server, target = self.server, urlsplit(self.path)
        if target.path == "/authorize":
            server.asked = dict(parse_qsl(target.query))
            back = urlencode({"code": "granted", "state": server.asked["state"]})
            self.answer({}, 302, location=f"{server.asked['redirect_uri']}?{back}")
        elif target.path == "/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(server.key.public_key(), as_dict=True)
            self.answer({"keys": [key | {"kid": "only", "use": "sig"}]})
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self.answer({"issuer": server.url} | {name: server.url + path for name, path in paths.items()})

    def do_POST(self):
        server = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        server.grants.append(form)
        seconds = 30 if form["grant_type"] == "authorization_code" else 3600
        claims = {"iss": server.url, "aud": "casewise", "sub": "ann", "exp": int(time.time()) + seconds}
        signed = jwt.encode(claims, server.key, "RS256", {"kid": "only"})
        self.answer({"id_token": signed, "access_token": "opaque", "refresh_token": "again", "token_type": "Bearer"})


@pytest.fixture
def issuer():
    with ThreadingHTTPServer(("127.0.0.1", 0), Issuer) as server:
        server.url, server.grants = f"http://127.0.0.1:{server.server_port}", []
        server.key = rsa.generate_private_key(65537, 2048)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_printed_link_signs_in_and_leaves_no_token_in_the_address(app, filled):
    app.page.goto(app.url)
    expect(app.main).to_contain_text("Open the link that casewise serve printed")

    app.visit(f"{filled.path}/continuous?monthVal=6")
    expect(app.rows).to_have_count(2)
    assert app.page.url == f"{app.url}/#{filled.path}/continuous?monthVal=6"
    app.page.reload()
    expect(app.rows).to_have_count(2)

    app.expected_errors += ["403", "401"]
    app.visit(f"{filled.path}/continuous", user="bob")
    expect(app.page.get_by_role("alert")).to_contain_text("This could not be loaded")
    expect(app.page.get_by_role("banner")).not_to_contain_text("Test case")
    app.page.goto(f"{app.url}/#/?token=expired")
    expect(app.main).to_contain_text("Sign in to Casewise")


def test_oidc_signs_in_with_pkce_renews_and_returns_to_the_page(app, filled, issuer, configure):
    configure(oidc_issuer=issuer.url, oidc_audience="casewise")

    app.page.goto(f"{app.url}/#{filled.path}/continuous", wait_until="commit")

    expect(app.rows).to_have_count(3)
    assert app.page.url == f"{app.url}/#{filled.path}/continuous"
    assert [grant["grant_type"] for grant in issuer.grants] == ["authorization_code", "refresh_token"]
    proof = base64.urlsafe_b64encode(hashlib.sha256(issuer.grants[0]["code_verifier"].encode()).digest())
    assert issuer.asked["code_challenge"] == proof.decode().rstrip("=")
    assert issuer.asked["redirect_uri"] == f"{app.url}/"

    app.button("ann").click()
    app.pick("Sign out")
    expect(app.button("Sign in")).to_be_visible()
    app.page.reload()
    app.button("Sign in").click()
    expect(app.rows).to_have_count(3)


def test_each_request_goes_to_its_own_function(app, filled):
    urls = {name: f"{app.url}/{name}" for name in ("records", "sessions", "stream", "catalog")}
    app.page.route("**/config.json", lambda route: route.fulfill(json={"urls": urls, "oidc": None}))
    seen = set()

    def forward(route):
        _, function, path = urlsplit(route.request.url).path.split("/", 2)
        seen.add((function, "stream" if path.endswith("stream") else path.split("/")[0]))
        route.continue_(url=route.request.url.replace(f"/{function}/", "/", 1))

    app.page.route(lambda url: url.startswith(tuple(urls.values())), forward)
    app.analyse(filled)
    expect(app.button("Keep as lead")).to_be_enabled()

    assert seen == {("records", "me"), ("records", "cases"), ("sessions", "insight"), ("stream", "stream")}
    app.page.unroute_all(behavior="wait")
