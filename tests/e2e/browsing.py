"""Serving a built site on loopback, and a browser tab that tolerates no trouble."""

import functools
import http.server
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=90_000)  # A busy machine takes long to compile Pyodide.


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.heard.append(f"{self.requestline} {self.headers.get('Referer')}")


@contextmanager
def served(folder):
    """A server with its `address`, and the requests that it has `heard`."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.address, server.heard = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def tab(browser, address):
    """It fails its test on a console error, a dialog, or a request to anywhere else, which is not sent."""
    problems = []
    context = browser.new_context(base_url=address)
    is_elsewhere = lambda url: not url.startswith((address, "blob:"))  # noqa: E731
    context.route(is_elsewhere, lambda route: (problems.append(route.request.url), route.abort()))
    page = context.new_page()
    page.on("console", lambda said: said.type == "error" and problems.append(f"{said.text} {said.location['url']}"))
    page.on("pageerror", problems.append)
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert problems == [], problems
