"""The web server of `hookbook serve`."""

import json
import mimetypes
import posixpath
import sys
import threading
import time
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from hookbook import traces
from hookbook.site.preview import Preview

HOST = "127.0.0.1"
STATE = "/.hookbook-serve"  # an open page asks here whether it is out of date
_LOOK_EVERY = 0.1  # seconds
_TYPES = mimetypes.MimeTypes()  # Python's own table, which no machine's settings change
_BARE_PAGE = '<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title><body><h1>{0}</h1></body></html>'
_EMPTY_INDEX = b'{"config": {"lang": ["en"], "separator": " ", "pipeline": []}, "docs": []}'
_WATCHER = """<div id="hookbook-mistakes">%s</div><script>
(async (version) => {
  const holder = document.getElementById("hookbook-mistakes");
  for (let shown; ; await new Promise((wake) => setTimeout(wake, 200))) {
    const state = document.hidden ? null : await fetch("%s").then((reply) => reply.json()).catch(() => null);
    if (state && state.version !== version) return location.reload();
    if (state && state.mistakes !== shown) holder.innerHTML = shown = state.mistakes;
  }
})(%d);
</script>"""


class Server(ThreadingHTTPServer):
    def __init__(self, preview: Preview, port: int, mount: str) -> None:
        """`mount` is the path of `site_url`, with a slash at both ends."""
        super().__init__((HOST, port), partial(_Request, preview, mount))
        self.preview = preview

    def run(self) -> None:
        """Until the user interrupts it."""
        threading.Thread(target=self.serve_forever, daemon=True).start()
        try:
            while True:
                if not self.preview.work():
                    time.sleep(_LOOK_EVERY)
        finally:
            self.shutdown()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A page that reloads drops the requests that it has begun."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Request(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, mount: str, *arguments: Any) -> None:
        self._preview, self._mount = preview, mount
        super().__init__(*arguments)

    @traces(spec="040", story="US-007", reqs=["REQ-040-022"])
    @traces(spec="041", story="US-363", reqs=["REQ-041-394"])
    def do_GET(self) -> None:
        preview, url = self._preview, urlsplit(self.path)
        path = unquote(url.path)
        if path == STATE:
            state = {"version": preview.version, "mistakes": preview.mistakes}
            return self._send(json.dumps(state).encode(), "application/json")
        if not path.startswith(self._mount):
            return self._redirect(self._mount)
        named = path.removeprefix(self._mount) + ("index.html" if path.endswith("/") else "")
        address = posixpath.normpath(f"/{named}").lstrip("/")
        content, version = preview.read(address)
        is_asset = "." in posixpath.basename(address) and not address.endswith(".html")
        if content is None and is_asset and preview.is_broken:
            # A page that was loading when the mistake was saved still asks for its parts. It is about to reload.
            content = _EMPTY_INDEX if address == "search/search_index.json" else b""
        if content is not None and not address.endswith(".html"):
            return self._send(content, _TYPES.guess_type(address)[0] or "application/octet-stream")
        if content is not None:
            return self._send_page(content, version)
        if not path.endswith("/") and preview.read(f"{address}/index.html")[0] is not None:
            return self._redirect(f"{quote(self._mount + address)}/" + (url.query and f"?{url.query}"))
        if not preview.is_broken:
            return self._send_page(_BARE_PAGE.format("No such page").encode(), version, HTTPStatus.NOT_FOUND)
        return self._send_page(_BARE_PAGE.format("The site has a mistake").encode(), version)

    do_HEAD = do_GET

    def _send_page(self, html: bytes, version: int, status: HTTPStatus = HTTPStatus.OK) -> None:
        watcher = (_WATCHER % (self._preview.mistakes, STATE, version)).encode(errors="replace")
        start, tag, end = html.rpartition(b"</body>")
        self._send(start + watcher + tag + end if tag else html + watcher, "text/html; charset=utf-8", status)

    def _redirect(self, path: str) -> None:
        self._send(b"", "text/plain", HTTPStatus.FOUND, Location=path)

    def _send(self, content: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK, **headers: str) -> None:
        self.send_response(status)
        headers |= {"Content-Type": kind, "Content-Length": str(len(content)), "Cache-Control": "no-store"}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """An open page asks five times a second."""
