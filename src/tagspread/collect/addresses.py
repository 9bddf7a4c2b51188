"""The addresses that may be asked, when it is a stranger who names the server."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from tagspread.settings.collect import CollectSettings

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1/128"))
# A gateway turns these into the IPv4 address in their last four bytes.
NAT64 = ip_network("64:ff9b::/96")
PUBLIC_IPV6 = ip_network("2000::/3")


async def resolve(host: str) -> list[Address]:
    """A host's addresses, the likeliest to work first."""
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def is_public(address: Address) -> bool:
    """Whether the address is one machine on the internet, also if it wraps an IPv4 address."""
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    wrapped = IPv4Address(address.packed[-4:]) if address in NAT64 else address.sixtofour
    return is_public(wrapped) if wrapped else address.is_global and address in PUBLIC_IPV6


def may_ask(scheme: str, address: Address, local: Sequence[Network]) -> bool:
    """Only public HTTPS servers are asked, and those in the user's own local networks."""
    return any(address in network for network in local) or (
        scheme == "https" and is_public(address)
    )


async def local_networks(settings: CollectSettings) -> list[Network]:
    """The networks that the settings list, and the machines of a Bluesky that is wholly local.

    A local directory alone opens nothing, since it may be a mirror of strangers' documents.
    """
    networks: list[Network] = list(settings.local_networks)
    with suppress(socket.gaierror, UnicodeError):  # the first request reports it
        hosts = [urlsplit(url).hostname or "" for url in (settings.service, settings.directory)]
        addresses = [address for host in hosts for address in await resolve(host)]
        if not any(map(is_public, addresses)):
            for address in addresses:
                networks += LOOPBACK if address.is_loopback else [ip_network(address)]
    return networks
