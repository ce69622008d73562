"""Keeps the crawler off private networks, where a link or a redirect could otherwise send it."""

import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver

from veracity.corpus.errors import VeracityError

_CARRY_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::/96"), ip_network("::ffff:0:0/96"))


class PrivateAddress(VeracityError):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is a private, loopback or link-local address; --allow-private permits it")


def is_public(address: str) -> bool:
    parsed: IPv4Address | IPv6Address = ip_address(address.partition("%")[0])
    if isinstance(parsed, IPv6Address):
        if any(parsed in network for network in _CARRY_IPV4):
            parsed = IPv4Address(int(parsed) & 0xFFFFFFFF)
        elif parsed.is_site_local:
            return False
        else:
            parsed = parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved


@lru_cache(maxsize=10_000)
def is_plainly_private(host: str) -> bool:
    """Whether a host is private without asking DNS. aiohttp skips the resolver for an IP literal."""
    try:
        return not is_public(host)
    except ValueError:
        return host.removesuffix(".").rpartition(".")[2] == "localhost"


class PublicResolver(ThreadedResolver):
    """The connection is made to the very addresses checked here, so a name cannot change its answer in between."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        public = [found for found in await super().resolve(host, port, family) if is_public(found["host"])]
        if not public:
            raise PrivateAddress(host)
        return public
