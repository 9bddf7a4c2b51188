"""The guard against private addresses, with mocked names and connections or with loopback."""

import asyncio
import ssl
import subprocess
from ipaddress import ip_address

import httpx
import pytest

from benchmarks.invented_bluesky import Network, Reply
from tagspread.collect import addresses, missing
from tagspread.collect.bluesky import Bluesky
from tagspread.collect.guest import Guest
from tagspread.collect.missing import MissingError
from tagspread.errors import TagspreadError
from tagspread.settings.collect import CollectSettings
from tests.collect.studies import Study, reasons, records_of

PUBLIC, PRIVATE = "93.184.216.34", "10.0.0.5"
DID = "did:plc:" + "a" * 24


class Internet:
    """A name is public unless `names` says otherwise. `sent` lists the requests to servers."""

    def __init__(self, folder):
        self.folder, self.names, self.sent = folder, {}, []
        self.endpoint, self.redirect = "https://pds.example", None

    async def resolve(self, host):
        if host.endswith(".example"):
            return [ip_address(address) for address in self.names.get(host, [PUBLIC])]
        return [ip_address(host)]

    def answer(self, request):
        if DID in request.url.path:
            service = {"id": "#atproto_pds", "type": "AtprotoPersonalDataServer"}
            document = {"id": DID, "service": [{**service, "serviceEndpoint": self.endpoint}]}
            return httpx.Response(200, json=document)
        self.sent.append(request)
        if self.redirect and len(self.sent) == 1:
            return httpx.Response(302, headers={"location": self.redirect})
        return httpx.Response(418)

    def outcome(self, did=DID, **options):
        """The reason for which the account is missing. A server that is reached refuses."""
        settings = CollectSettings(
            service="https://view.example", directory="https://plc.example", **options
        )

        async def ask():
            guest = Guest(await addresses.local_networks(settings), 30, self.folder, print)
            bluesky = Bluesky(guest, settings)
            await bluesky.read_repository(await bluesky.server_of(did), did, None, print)

        with pytest.raises(MissingError) as raised:
            asyncio.run(ask())
        return raised.value.reason


@pytest.fixture
def internet(monkeypatch, tmp_path):
    mocked = Internet(tmp_path)
    monkeypatch.setattr(addresses, "resolve", mocked.resolve)
    monkeypatch.setattr(httpx, "AsyncHTTPTransport", lambda _: httpx.MockTransport(mocked.answer))
    return mocked


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", PRIVATE, "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "fd00::1", "fe80::1", "::ffff:10.0.0.5", "64:ff9b::a00:5", "2002:a00:5::"),
    ],
)
def test_a_name_for_a_private_address_is_not_asked(internet, address):
    internet.names["pds.example"] = [address]
    assert (internet.outcome(), internet.sent) == (missing.NOT_PUBLIC, [])


@pytest.mark.parametrize("url", ["http://pds.example", f"https://{PRIVATE}", "https://[::1]:8443"])
def test_neither_a_document_nor_a_redirect_leads_to_plain_http_or_a_private_address(internet, url):
    internet.redirect = url
    assert (internet.outcome(), len(internet.sent)) == (missing.NOT_PUBLIC, 1)
    internet.endpoint = url
    assert (internet.outcome(), len(internet.sent)) == (missing.NOT_PUBLIC, 1)


def test_a_web_did_on_a_private_address_is_not_asked(internet):
    internet.names["me.example"] = [PRIVATE]
    assert (internet.outcome("did:web:me.example"), internet.sent) == (missing.NOT_PUBLIC, [])


def test_the_request_goes_to_the_address_that_was_checked(internet):
    internet.names["pds.example"] = [PRIVATE, PUBLIC]
    internet.endpoint = "https://pds.example/admin?delete="
    assert internet.outcome() == missing.REFUSED
    [request] = internet.sent
    assert (request.url.host, request.url.path) == (PUBLIC, "/xrpc/com.atproto.sync.getRepo")
    assert request.headers["host"] == request.extensions["sni_hostname"] == "pds.example"


def test_only_the_users_settings_open_a_local_network(internet):
    internet.names = {"pds.example": [PRIVATE], "plc.example": [PRIVATE]}
    assert internet.outcome() == missing.NOT_PUBLIC  # a local mirror of the directory
    assert internet.outcome(local_networks=["10.0.0.0/24"]) == missing.REFUSED
    internet.names["view.example"] = [PRIVATE]
    assert internet.outcome() == missing.REFUSED
    internet.names["pds.example"] = ["10.0.0.6"]
    assert internet.outcome() == missing.NOT_PUBLIC


@pytest.mark.parametrize("endpoint", ["ftp://127.0.0.1", "http://127.0.0.1:99999", "http://\0", 7])
def test_an_account_with_an_unusable_address_stops_no_other(study, people, endpoint):
    people[1].endpoint = endpoint
    assert list(reasons(study.collect("ana.test"))) == [people[1].did]


def test_a_redirect_within_the_local_network_is_followed(study, network, people):
    bob = people[1]
    bob.endpoint = network.urls[0]
    moved = f"{network.urls[1]}/xrpc/com.atproto.sync.getRepo?did={bob.did}"
    network.spoil = lambda request, reply: (
        Reply(b"", 307, {"location": moved})
        if (request.host, request.get("did")) == (0, bob.did)
        else None
    )
    assert study.collect("ana.test").missing == []
    assert study.records() == records_of(*people[:4])


@pytest.mark.parametrize("certified", ["localhost", "other.example"])
def test_a_certificate_is_checked_against_the_name_and_not_the_address(
    tmp_path, monkeypatch, certified
):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    options = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext"
    command = ["openssl", *options.split(), f"subjectAltName=DNS:{certified}"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Network().running(tls) as network:
        network.add("ana").follow(network.add("bob"))
        study = Study(tmp_path / "study", network)
        if certified == "localhost":
            assert study.collect("ana.test").accounts == 2
        else:
            with pytest.raises(TagspreadError, match="ConnectError"):
                study.collect("ana.test")
