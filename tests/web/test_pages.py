import http.client
from urllib.parse import urlsplit

import pytest

from casewise.local import pages


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    (folder / "assets").mkdir(parents=True)
    (folder / "index.html").write_text("<head>")
    (folder / "assets/app-1a2b.js").write_text("1")
    (tmp_path / "outside.js").write_text("2")
    monkeypatch.setattr(pages, "APP", folder)
    return folder


def test_assets_are_cached_for_good_and_the_page_is_not(ann, site):
    page, asset, missing = ann.get("/"), ann.get("/assets/app-1a2b.js"), ann.get("/assets/gone.js")

    assert (page.text, page.headers["cache-control"]) == ("<head>", "no-cache")
    assert "default-src 'self';" in page.headers["content-security-policy"]
    assert asset.headers["content-type"].startswith("text/javascript")
    assert "immutable" in asset.headers["cache-control"]
    assert (missing.status_code, missing.headers["cache-control"]) == (404, "no-cache")


@pytest.mark.parametrize("path", ["/../outside.js", "/assets/%2e%2e/%2e%2e/outside.js", "/assets", "/%00"])
def test_only_the_apps_files_are_served(database, base_url, site, path):
    connection = http.client.HTTPConnection(urlsplit(base_url).netloc)
    connection.request("GET", path)

    assert connection.getresponse().status in (400, 404)
    connection.close()


def test_an_app_that_is_not_built_says_how_to_build_it(ann, site):
    (site / "index.html").unlink()

    assert "make web" in ann.get("/").text
    assert "/cases" in ann.get("/openapi.json").json()["paths"]
    assert ann.get("/config.json").json()["oidc"] is None
