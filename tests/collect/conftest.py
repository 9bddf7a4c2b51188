import socket
from ipaddress import ip_address

import pytest

from benchmarks.invented_bluesky import Network
from tagspread.collect import guest, pacing
from tests.collect.studies import Study


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Even a faulty collector can look up no other name, and dial no other address."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def connect_locally(self, address):
        assert ip_address(address[0]).is_loopback, address
        return connect(self, address)

    def look_up_locally(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), host
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket.socket, "connect", connect_locally)
    monkeypatch.setattr(socket, "getaddrinfo", look_up_locally)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(guest, "FIRST_BACK_OFF_SECONDS", 0.01)
    monkeypatch.setattr(pacing, "UNSTATED_WAIT_SECONDS", 0.05)


@pytest.fixture
def network():
    with Network().running() as running:
        yield running


@pytest.fixture
def study(tmp_path, network):
    return Study(tmp_path / "study", network)


@pytest.fixture
def people(network):
    """Ana follows Bob, Cat and Dan. Bob follows Eve. Each has three posts."""
    accounts = [network.add(name) for name in ("ana", "bob", "cat", "dan", "eve")]
    for account in accounts:
        for hour in (1, 2, 3):
            account.post(f"{account.handle} at {hour} #kites", hour)
    for followee in accounts[1:4]:
        accounts[0].follow(followee)
    accounts[1].follow(accounts[4])
    return accounts
