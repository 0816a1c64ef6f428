"""Which network addresses belong to the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Protocol assignments, which older Pythons call global, and Azure's address for its own host.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def is_public(text: str) -> bool:
    """Tell whether an IP address is a host on the internet. IPv6 may wrap an IPv4 address."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(str(IPv4Address(address.packed[-4:])))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(str(inner))
        return address in _GLOBAL_UNICAST and address.is_global
    is_special = address.is_multicast or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not is_special
