"""Which model and MCP addresses may be used: public https, or a host on the operator's list."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, Field

from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings

LOOPBACK = {"127.0.0.1", "::1", "localhost"}
PUBLIC_NAME = re.compile(r"([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")
PRIVATE_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home", ".corp", ".arpa")
SECRET_PARAMETER = re.compile(r"key|token|secret|pass|auth|sig|credential", re.IGNORECASE)
# Python calls these global, but they can carry a private IPv4 address or stay within a site.
INDIRECT = [ip_network(block) for block in ("::/96", "::ffff:0:0/96", "64:ff9b::/32", "2002::/16", "fec0::/10")]
NOT_PUBLIC = Phrase("addresses.not_public")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    indirect = isinstance(ip, IPv6Address) and any(ip in block for block in INDIRECT)
    return ip.is_global and not ip.is_multicast and not indirect


def is_listed(url: str, private_hosts: str) -> bool:
    """An entry is a host, or a host and a port. The names of loopback stand for each other."""
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    names = LOOPBACK if parts.hostname in LOOPBACK else {parts.hostname or ""}
    forms = {form for name in names for form in (name, f"[{name}]", f"[{name}]:{port}", f"{name}:{port}")}
    return not forms.isdisjoint(entry.strip().lower() for entry in private_hosts.split(",") if entry.strip())


def fault(url: str, private_hosts: str) -> Phrase | None:
    """Why the address may not be used, judged by its text alone. The answer never repeats the address."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return Phrase("addresses.not_a_url")
    # Parsers disagree about backslashes and spaces, and so could disagree about the host.
    if not re.fullmatch(r"[!-\[\]-~]+", url) or parts.scheme not in ("http", "https") or not host or port == 0:
        return Phrase("addresses.not_http")
    if "@" in parts.netloc or "#" in url or any(SECRET_PARAMETER.search(name) for name, _ in parse_qsl(parts.query)):
        return Phrase("addresses.holds_credentials")
    if is_listed(url, private_hosts):
        return None
    public = bool(PUBLIC_NAME.fullmatch(host)) and not host.endswith(PRIVATE_ENDINGS)
    with suppress(ValueError):
        public = is_public(host)
    return None if public and parts.scheme == "https" else NOT_PUBLIC


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def fault_now(url: str) -> Phrase | None:
    """Also checks where the name leads. If it led elsewhere a moment later, the certificate would not match."""
    private_hosts = settings().private_hosts
    if (problem := fault(url, private_hosts)) or is_listed(url, private_hosts):
        return problem
    try:
        addresses = resolve(urlsplit(url).hostname or "")
    except OSError:
        return Phrase("addresses.unresolved")
    return None if all(map(is_public, addresses)) else Phrase("addresses.leads_to_private", rule=NOT_PUBLIC)


def _allowed(url: str) -> str:
    if problem := fault(url.strip(), settings().private_hosts):
        raise ValueError(problem)
    return url.strip()


Address = Annotated[str, Field(max_length=2000), AfterValidator(_allowed)]
