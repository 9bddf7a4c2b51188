"""Links in one spelling, so that two posts that share a page share a link."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode, urlsplit

import pyarrow as pa
from w3lib.url import canonicalize_url

# Parameters that say how a reader came to a page, and not which page it is.
TRACKING_PREFIXES = ("utm_", "mc_")
TRACKING_NAMES = {"fbclid", "gclid", "igshid", "igsh", "msclkid", "ref_src", "ref_url", "smid"}
SCHEMA = pa.schema(dict.fromkeys(("link", "url", "domain"), pa.string()))


def normal_link(link: str) -> tuple[str, str] | None:
    """A link's normalised address and its domain, or None if it is not a link to a web page."""
    try:
        parts = urlsplit(canonicalize_url(link if "://" in link else f"https://{link}"))
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return None
    domain = (parts.hostname or "").removeprefix("www.").rstrip(".")
    if parts.scheme not in ("http", "https") or "." not in domain:
        return None
    query = urlencode(
        [
            (name, value)
            for name, value in parse_qsl(parts.query, keep_blank_values=True)
            if name not in TRACKING_NAMES and not name.startswith(TRACKING_PREFIXES)
        ]
    )
    return f"https://{domain}{port}{parts.path.rstrip('/')}{'?' if query else ''}{query}", domain


def normal_links(links: Iterable[str]) -> pa.Table:
    """Each link to a web page, with its normalised `url` and its `domain`."""
    rows = [(link, *normal) for link in links if (normal := normal_link(link))]
    return pa.table([[row[place] for row in rows] for place in range(len(SCHEMA))], schema=SCHEMA)
