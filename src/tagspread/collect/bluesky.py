"""The questions that the collector puts to the AppView, the directory and accounts' servers."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any, TypeVar
from urllib.parse import unquote

import httpx
from atproto import AsyncClient, AsyncRequest, DidDocument, models  # type: ignore[import-untyped]
from pydantic_core import from_json

from tagspread.collect import missing
from tagspread.collect.guest import MB, Download, Guest, web_address
from tagspread.collect.missing import MissingError
from tagspread.collect.records import DID, created_at, field, matching, opts_out
from tagspread.collect.repository import DamagedRepositoryError, Record, Repository
from tagspread.settings.collect import CollectSettings

Result = TypeVar("Result")

# The most that `getProfiles` and `getPosts` take in one call, and that `getList` gives.
BATCH_SIZE = 25
PAGE_SIZE = 100
# A list of more than 100,000 accounts is taken for a server that never stops.
MAX_PAGES = 1_000
HANDLE = re.compile(r"(?:[a-z0-9][a-z0-9-]{0,62}\.){1,20}[a-z][a-z0-9-]{0,62}", re.IGNORECASE)
WEB_HOST = re.compile(r"[A-Za-z0-9.-]+(?::\d+)?")
UNVERIFIED_HANDLE = "handle.invalid"
# By the names of `getRepo`'s errors and `getRepoStatus`'s statuses.
ABSENCES = {
    "RepoDeactivated": missing.DEACTIVATED,
    "deactivated": missing.DEACTIVATED,
    "RepoTakendown": missing.TAKEN_DOWN,
    "takendown": missing.TAKEN_DOWN,
    "RepoSuspended": missing.TAKEN_DOWN,
    "suspended": missing.TAKEN_DOWN,
    "RepoNotFound": missing.DELETED,
    "deleted": missing.DELETED,
}


@dataclass(frozen=True, slots=True)
class Profile:
    """What the AppView shows of an account. `posts` counts replies, and no reposts."""

    handle: str | None
    posts: int
    created_at: datetime | None
    opts_out: bool


class Bluesky:
    """The network, as far as it can be read without logging in."""

    def __init__(self, guest: Guest, settings: CollectSettings) -> None:
        self._guest, self._settings = guest, settings
        self._app_view = AsyncClient(settings.service, AsyncRequest(transport=_Transport(guest)))

    async def did_of(self, name: str) -> str:
        """The DID of a handle, or the DID itself."""
        if DID.fullmatch(name):
            return name
        handle = models.ComAtprotoIdentityResolveHandle.Params(handle=name)
        answer = await self._ask(models.ids.ComAtprotoIdentityResolveHandle, handle)
        if did := matching(DID, field(answer, "did")):
            return did
        raise MissingError(missing.DAMAGED, "it holds no DID")

    async def list_of_starter_pack(self, uri: str) -> str:
        """The address of the list that holds a starter pack's accounts."""
        pack = models.AppBskyGraphGetStarterPack.Params(starter_pack=uri)
        answer = await self._ask(models.ids.AppBskyGraphGetStarterPack, pack)
        return str(field(answer, "starterPack", "record", "list"))

    async def members(self, uri: str) -> list[str]:
        """The DIDs on a list."""
        members, cursor = [], None
        for _ in range(MAX_PAGES):
            page = models.AppBskyGraphGetList.Params(list=uri, limit=PAGE_SIZE, cursor=cursor)
            answer = await self._ask(models.ids.AppBskyGraphGetList, page)
            members += [field(item, "subject", "did") for item in _entries(answer, "items")]
            if not isinstance(cursor := field(answer, "cursor"), str) or not cursor:
                return [did for did in members if matching(DID, did)]
        raise MissingError(missing.TOO_LARGE, f"over {MAX_PAGES * PAGE_SIZE:,} accounts")

    async def profiles(self, dids: Sequence[str]) -> dict[str, Profile | MissingError]:
        """The profiles of a batch of accounts. One that the AppView does not show is left out."""

        async def ask(part: Sequence[str]) -> dict[str, Profile]:
            actors = models.AppBskyActorGetProfiles.Params(actors=list(part))
            answer = await self._ask(models.ids.AppBskyActorGetProfiles, actors)
            return {str(view.get("did")): _profile(view) for view in _entries(answer, "profiles")}

        return await _despite_a_bad_item(ask, dids)

    async def posts(self, uris: Sequence[str]) -> dict[str, Record | MissingError]:
        """A batch of posts. One that is deleted, or whose author opts out, is left out."""

        async def ask(part: Sequence[str]) -> dict[str, Record]:
            wanted = models.AppBskyFeedGetPosts.Params(uris=list(part))
            answer = await self._ask(models.ids.AppBskyFeedGetPosts, wanted)
            return {
                str(view.get("uri")): view["record"]
                for view in _entries(answer, "posts")
                if isinstance(view.get("record"), dict)
                and not opts_out(field(view, "author", "labels"))
            }

        return await _despite_a_bad_item(ask, uris)

    async def server_of(self, did: str) -> httpx.URL:
        """Where the account's DID document says that its repository is."""
        method, name = did.split(":", 2)[1:]
        if method == "plc":
            download = Download(httpx.URL(f"{self._settings.directory}/{did}"), is_trusted=True)
        elif method == "web" and WEB_HOST.fullmatch(unquote(name)):
            download = Download(web_address(f"https://{unquote(name)}/.well-known/did.json"))
        else:
            raise MissingError(missing.NO_SERVER, "the DID is of an unknown kind")
        try:
            document = DidDocument.from_dict(await self._guest.fetch(download, _read_json))
        except MissingError as error:
            raise MissingError(missing.DELETED) if error.status == 410 else error from None
        except ValueError:
            raise MissingError(missing.NO_SERVER, "the document is not valid") from None
        services = [s for s in document.service or () if isinstance(s.service_endpoint, str)]
        endpoint = document.model_copy(update={"service": services}).get_pds_endpoint()
        if document.id != did or not endpoint:
            raise MissingError(missing.NO_SERVER)
        return web_address(endpoint).join("/")

    async def read_repository(
        self, server: httpx.URL, did: str, since: str | None, read: Callable[[Repository], None]
    ) -> None:
        """Hand `read` the account's repository, or the part of it that is after a revision.

        The client of `atproto` is not used here, since it would hold the whole reply in memory.
        """

        def read_file(body: IO[bytes]) -> None:
            try:
                read(Repository(body))
            except DamagedRepositoryError as error:
                if since:
                    raise
                raise MissingError(missing.DAMAGED, str(error)) from None

        parameters = {"did": did, "since": since} if since else {"did": did}
        url = _method_url(server, models.ids.ComAtprotoSyncGetRepo, parameters)
        await self._guest.fetch(Download(url, self._settings.max_repository_mb * MB), read_file)

    async def why_not_shown(self, did: str) -> MissingError:
        """What an account's own server says of it, when the AppView does not show it."""
        try:
            server = await self.server_of(did)
            url = _method_url(server, models.ids.ComAtprotoSyncGetRepoStatus, {"did": did})
            status = (await self._guest.fetch(Download(url), _read_json)).get("status")
        except MissingError as error:
            if error.name not in ABSENCES and error.reason != missing.DELETED:
                return MissingError(missing.NOT_SHOWN, str(error))
            status = error.name or "deleted"
        return MissingError(ABSENCES.get(str(status), missing.NOT_SHOWN))

    async def _ask(self, method: str, parameters: Any) -> object:
        """The answer is not made a model, which one odd profile or post among 25 would fail."""
        return (await self._app_view.invoke_query(method, parameters)).content


class _Transport(httpx.AsyncBaseTransport):
    """Sends the requests of the `atproto` client through the guest."""

    def __init__(self, guest: Guest) -> None:
        self._guest = guest

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        answer = await self._guest.fetch(Download(request.url, is_trusted=True), _read_json)
        return httpx.Response(httpx.codes.OK, json=answer)


async def _despite_a_bad_item(
    ask: Callable[[Sequence[str]], Awaitable[dict[str, Result]]], items: Sequence[str]
) -> dict[str, Result | MissingError]:
    """A batch that the server rejects is halved, until the item at fault is by itself."""
    try:
        return dict(await ask(items))
    except MissingError as error:
        if len(items) == 1 or error.status != httpx.codes.BAD_REQUEST:
            return dict.fromkeys(items, error)
    middle = len(items) // 2
    first = await _despite_a_bad_item(ask, items[:middle])
    return first | await _despite_a_bad_item(ask, items[middle:])


def _method_url(server: httpx.URL, method: str, parameters: dict[str, str]) -> httpx.URL:
    return server.copy_with(path=f"/xrpc/{method}", params=parameters)


def _read_json(body: IO[bytes]) -> Record:
    try:
        answer = from_json(body.read(), allow_inf_nan=False)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise MissingError(missing.DAMAGED, "it is not a JSON object")
    return answer


def _entries(answer: object, key: str) -> list[Record]:
    if not isinstance(entries := field(answer, key), list):
        raise MissingError(missing.DAMAGED, f"it holds no {key}")
    return [entry for entry in entries if isinstance(entry, dict)]


def _profile(view: Record) -> Profile:
    handle, posts = matching(HANDLE, view.get("handle")), view.get("postsCount")
    return Profile(
        handle=None if handle == UNVERIFIED_HANDLE else handle,
        posts=posts if isinstance(posts, int) else 0,
        created_at=created_at(view),
        opts_out=opts_out(view.get("labels")),
    )
