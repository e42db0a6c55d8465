"""No test here opens a connection or asks a name server."""

from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casewise.catalog import addresses
from casewise.catalog.addresses import fault, fault_now

PRIVATE = ["10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"]


@pytest.mark.parametrize(
    ("url", "listed"),
    [
        ("https://api.example.com/v1?api-version=1", ""),
        ("https://8.8.8.8:8443", ""),
        ("http://llm.internal:8000/v1", "other, LLM.internal"),
        ("http://10.0.0.5:8000", "10.0.0.5:8000"),
        ("http://localhost:1", "127.0.0.1"),
        ("http://[::1]:1", "127.0.0.1"),
    ],
)
def test_public_https_and_listed_hosts_are_allowed(url, listed):
    assert fault(url, listed) is None


def test_all_else_is_refused():
    hosts = ["localhost", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "0.0.0.0", "[::1]", "[fd00::1]", "llm"]
    hosts += ["db.internal", "a.localhost", "localhost.", "224.0.0.1", "10.0.0.5:9", "10.0.0.50", "a.com:99999", ""]
    hosts += ["me:pw@a.com", "10.0.0.5:8000@a.com", "a.com\\@b.com", "a.com/?api_key=1", "a.com/#x", "a b.com", "é.com"]
    urls = ["http://example.com", "ftp://10.0.0.5:8000", "file:///x", "a.com", *(f"https://{host}" for host in hosts)]

    assert [url for url in urls if not fault(url, "10.0.0.5:8000,,")] == []


@given(st.one_of(st.ip_addresses(network=ip_network(block)) for block in PRIVATE))
def test_a_private_address_is_refused_in_every_wrapping(address):
    for host in (address, int(address), f"[::ffff:{address}]", f"[64:ff9b::{address}]", f"[::{address}]"):
        assert fault(f"https://{host}/v1", "")


def test_a_public_name_is_refused_once_it_leads_to_a_private_address(monkeypatch, configure):
    answers = ["8.8.8.8"]
    monkeypatch.setattr(addresses, "resolve", lambda _: answers)
    assert fault_now("https://api.example.com") is None

    answers.append("10.0.0.1")
    assert "private address" in str(fault_now("https://api.example.com"))
    configure(private_hosts="api.example.com")
    assert fault_now("https://api.example.com") is None
