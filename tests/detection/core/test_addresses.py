import pytest

from detection.core.addresses import is_public


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
        *("169.254.169.254", "168.63.129.16", "100.64.0.1", "192.0.0.192", "198.18.0.1"),
        *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1"),
        *("ff0e::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1"),
        *("2002:c0a8:101::1", "2001::1"),
    ],
)
def test_private_and_special_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.215.14", "172.32.0.1", "2a00:1450::1", "::ffff:9.9.9.9", "64:ff9b::9.9.9.9"]
)
def test_hosts_on_the_internet_are_public(address):
    assert is_public(address)
