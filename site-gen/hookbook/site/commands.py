"""Driving MkDocs for `hookbook build` and `hookbook serve`."""

import errno
import logging
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.structure.files import get_files
from msgspec import Struct

from hookbook import HookbookError, UsageError, traces
from hookbook.evidence.digest import EXPORT_MARK
from hookbook.evidence.runner import Progress
from hookbook.files import write_file
from hookbook.site.plugin import HookbookPlugin
from hookbook.staging.workspace import temporary_folder
from hookbook.trace.matrix import Row

_MINIMAL_CONFIG = "site_name: Our hooks\ntheme: material\nplugins: [search, hookbook]"


class Built(Struct, frozen=True):
    folder: Path
    pages: int
    rows: list[Row]
    failed_examples: int
    notices: list[str]


@traces(spec="040", story="US-007", reqs=["REQ-040-014"])
def build_site(root: Path, results: list[Path], progress: Progress | None = None) -> Built:
    with _mkdocs(logging.WARNING):
        config, plugin = _load(root, results, progress)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    return _built(plugin, Path(config.site_dir), "*.html")


@traces(spec="040", story="US-007", reqs=["REQ-040-015", "REQ-040-023"])
def export_markdown(root: Path, folder: Path, results: list[Path], progress: Progress | None = None) -> Built:
    """Write the manual, the generated pages and their assets. An earlier export is replaced, and nothing else is."""
    folder = Path(os.path.realpath(folder))
    if os.path.lexists(folder) and not (folder / EXPORT_MARK).exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} holds files that are not an earlier export; name a new or empty folder")
    with _mkdocs(logging.WARNING):
        config, plugin = _load(root, results, progress)
        if folder.is_relative_to(Path(config.docs_dir).resolve()):
            raise UsageError(f"{folder} is inside the manual, which is part of the export; name a folder outside it")
        files = config.plugins.on_files(get_files(config.plugins.on_config(config)), config=config)
    earlier = (folder / EXPORT_MARK).read_text("utf-8").splitlines() if (folder / EXPORT_MARK).exists() else []
    exported = [file for file in files if file.inclusion.is_included()]  # type: ignore[no-untyped-call]
    names = [file.src_uri for file in exported]
    for stale in (folder / name for name in set(earlier).difference(names)):
        if stale.resolve().is_relative_to(folder) and stale.is_file():
            stale.unlink()
    write_file(folder / EXPORT_MARK, "".join(f"{name}\n" for name in names).encode())
    for file in exported:
        if file.src_uri in plugin.generated:
            content = plugin.generated[file.src_uri].encode()
        elif file.is_documentation_page():
            content = plugin.renderer.manual_page(file.src_uri, file.content_string).encode()
        else:
            content = file.content_bytes
        write_file(folder / file.src_uri, content)
    return _built(plugin, folder, "*.md")


def serve_site(root: Path, port: int) -> None:
    """Until the user interrupts it."""
    from hookbook.site.preview import Preview
    from hookbook.site.serving import HOST, Server

    def load(folder: Path) -> tuple[MkDocsConfig, HookbookPlugin]:
        config, plugin = _load(root, [], None, site_dir=str(folder), strict=False)
        config.site_url = address
        return config, plugin

    with _mkdocs(logging.INFO), temporary_folder() as scratch:
        config, _ = _load(root, [], None, strict=False)
        mount = urlsplit(config.site_url or "/").path.rstrip("/") + "/"
        address = f"http://{HOST}:{port}{mount}"
        try:
            server = Server(Preview(root, load, scratch), port, unquote(mount))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise UsageError(f"port {port} is in use; choose another with --port") from None
        config.plugins.on_startup(command="serve", dirty=False)
        print(f"Serving on {address}", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed
        with server, suppress(KeyboardInterrupt):
            server.run()
        config.plugins.on_shutdown()


def _load(
    root: Path, results: list[Path], progress: Progress | None, strict: bool = True, **settings: str
) -> tuple[MkDocsConfig, HookbookPlugin]:
    file = next((root / name for name in ("mkdocs.yml", "mkdocs.yaml") if (root / name).is_file()), None)
    if file is None:
        raise HookbookError(f"there is no mkdocs.yml in {root}; these lines are enough:\n{_MINIMAL_CONFIG}")
    config = load_config(str(file), strict=strict, **settings)
    if not isinstance(plugin := config.plugins.get("hookbook"), HookbookPlugin):
        raise HookbookError(f"{file.name} does not load the plugin; add `hookbook` to its `plugins`")
    plugin.results, plugin.progress = results, progress
    return config, plugin


def _built(plugin: HookbookPlugin, folder: Path, pattern: str) -> Built:
    site = plugin.renderer.site
    failed = sum(result.outcome == "failed" for result in site.observed.results.values())
    return Built(folder, len(list(folder.rglob(pattern))), list(site.matrix.values()), failed, plugin.renderer.notices)


@contextmanager
def _mkdocs(level: int) -> Iterator[None]:
    """Show MkDocs' messages, and turn its failures into ours."""
    logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    handler.setLevel(level)
    try:
        yield
    except MkDocsException as error:
        reason = "mend what is reported above" if isinstance(error, Abort) else error.message
        raise HookbookError(f"the site was not built: {reason}") from None
    finally:
        logger.removeHandler(handler)
