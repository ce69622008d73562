import asyncio
import socket

import pytest

from veracity.corpus.urls import host_of, normalise
from veracity.crawler.fetching.addresses import PrivateAddress, PublicResolver, is_plainly_private, is_public


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 127.8.9.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1
    255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fc00::1
    fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1::""".split(),
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::1]", "LOCALHOST.", "a.localhost"])
def test_loopback_is_known_however_it_is_spelt(host):
    assert is_plainly_private(host_of(normalise(f"http://{host}/")))


def test_a_name_is_judged_by_what_it_resolves_to():
    async def resolve():
        await PublicResolver().resolve("localhost", 80, socket.AF_UNSPEC)

    with pytest.raises(PrivateAddress, match="--allow-private"):
        asyncio.run(resolve())
