"""Serving a study's pages beside the Dagster UI, which as a web page cannot link to a file."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tagspread.warehouse.store import Store


@contextmanager
def serving_pages(store: Store, host: str) -> Iterator[str]:
    """The address under which the published pages, and nothing else, can be read in the block."""
    # The report names people, so only those who can see the UI may be able to find it.
    prefix = f"/{secrets.token_urlsafe()}"

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            manifest = store.manifest()
            steps = manifest["steps"].values() if manifest else ()
            pages = {f"{prefix}/{s['shows']}": store.root / s["shows"] for s in steps if s["shows"]}
            if self.path not in pages or not pages[self.path].exists():
                self.send_error(HTTPStatus.NOT_FOUND, "Materialise this page first")
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(pages[self.path].read_bytes())

        def log_message(self, format: str, *args: object) -> None:
            """Keep the terminal for Dagster's own messages."""

    with ThreadingHTTPServer((host, 0), Pages) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}{prefix}"
        finally:
            server.shutdown()
