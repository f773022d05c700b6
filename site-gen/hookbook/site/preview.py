"""The site as `serve` keeps it: a new edition after each edit, and the mistakes that it has."""

import logging
import os
import shutil
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException

from hookbook import HookbookError, traces
from hookbook.site.edition import Edition, Memory
from hookbook.site.mistakes import banner
from hookbook.site.plugin import HookbookPlugin
from hookbook.site.watching import Stamps, is_source, stamps_of
from hookbook.trace.results import RESULTS_FOLDER

Loader = Callable[[Path], tuple[MkDocsConfig, HookbookPlugin]]  # reads mkdocs.yml, for a build into this folder

QUIET_SECONDS = 2.0  # without an edit, before the pages that nobody has asked for are built
log = logging.getLogger("mkdocs.plugins.hookbook")


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


class Preview:
    """Threads may share it."""

    def __init__(self, root: Path, load: Loader, scratch: Path) -> None:
        self._root, self._load, self._scratch = root, load, scratch
        self._lock, self._gate = threading.Lock(), threading.Lock()
        self._numbers = count(time.time_ns() // 1000)  # A tab that outlives the server must see a change too.
        self._memory = Memory()
        self._edition: Edition | None = None  # None while it is broken, or being made
        self._whole: Path | None = None  # the folder of the last edition that was built to its end
        self._docs, self._watched = "docs", [str(root / name) for name in ("hooks", "docs", "rulings", RESULTS_FOLDER)]
        self._stamps: Stamps | None = None
        self._warnings, self._changed_at = _Warnings(), 0.0
        self.is_broken = False  # a mistake prevents any page
        self.version = 0  # of the edition, or of the mistake in its place

    @property
    def mistakes(self) -> str:
        """As HTML."""
        return banner(list(self._warnings.messages), self._root, self._docs, is_fatal=self.is_broken)

    @traces(spec="040", story="US-007", reqs=["REQ-040-022"])
    @traces(spec="041", story="US-363", reqs=["REQ-041-390"])
    def read(self, address: str) -> tuple[bytes | None, int]:
        """The file at this address, or None, with the version that it belongs to. A page is never out of date."""
        with self._turn():
            if address.endswith(".html") or self._stamps is None:
                self._refresh()
            if self._edition:
                with self._reporting():
                    self._edition.write(address)
            # The search index needs every page. Until they are built, the last one will do.
            while address.startswith("search/") and not self._whole and self._advance():
                self._let_others_in()
            folders = [self._edition and self._edition.folder, self._whole if address.startswith("search/") else None]
            files = (folder / address for folder in folders if folder)
            return next((file.read_bytes() for file in files if os.path.isfile(file)), None), self.version

    def work(self) -> bool:
        """Look for an edit, or else build one of the pages that nobody has asked for. False if there is no hurry."""
        with self._turn():
            self._refresh()
            deadline = time.monotonic() + 0.2
            is_busy = time.monotonic() - self._changed_at > QUIET_SECONDS
            while is_busy and time.monotonic() < deadline and not self._gate.locked():
                is_busy = self._advance()
            return is_busy

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Whoever waits holds the gate, so that the thread which has just had its turn cannot take the next."""
        with self._gate:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def _let_others_in(self) -> None:
        self._lock.release()
        with self._gate:
            self._lock.acquire()

    def _advance(self) -> bool:
        if self._edition is None or self._whole == self._edition.folder:
            return False
        with self._reporting():
            if self._edition.advance():
                return True
            self._whole = self._edition.folder
        return False

    def _look(self) -> Stamps:
        """Of the root, the files count and the names of the folders."""
        with os.scandir(self._root) as listed:
            entries = [entry for entry in listed if is_source(entry.name)]
        folders: Stamps = {entry.path: () for entry in entries if entry.is_dir() and not entry.name.startswith(".")}
        files = [entry.path for entry in entries if entry.is_file()]
        return folders | stamps_of([*self._watched, *files])

    @traces(spec="041", story="US-363", reqs=["REQ-041-394"])
    def _refresh(self) -> None:
        # The stamps come first, so that an edit during the build is noticed after it.
        before, self._stamps = self._stamps, self._look()
        if self._stamps == before:
            return
        started, version = time.monotonic(), next(self._numbers)
        keeps_site = before is not None and self._edition is not None and self._only_prose_differs(before)
        self._warnings, self._edition, self.is_broken = _Warnings(), None, False
        for folder in set(self._scratch.iterdir()) - {self._whole}:
            shutil.rmtree(folder, ignore_errors=True)
        with self._reporting():
            config, plugin = self._load(self._scratch / str(version))
            self._docs = os.path.relpath(os.path.realpath(config.docs_dir), self._root)
            self._watch([config.docs_dir, *config.watch, *filter(None, [config.theme.custom_dir])])
            self._edition = Edition(config, plugin, self._memory, keeps_site=keeps_site)
            self._watch([] if keeps_site else plugin.sources(config))
            log.info("The site is up to date (%.1f s).", time.monotonic() - started)
        self.version, self._changed_at = version, time.monotonic()

    def _watch(self, paths: list[str]) -> None:
        assert self._stamps is not None
        new = [path for path in paths if path not in self._watched]
        self._watched += new
        self._stamps = stamps_of(new) | self._stamps

    def _only_prose_differs(self, before: Stamps) -> bool:
        """Whether only the text of manual pages has changed, of which no generated page knows."""
        assert self._stamps is not None
        changed = (Path(path) for path, _ in self._stamps.items() - before.items())
        docs, specs = self._root / self._docs, self._root / "docs/specs"
        is_prose = (
            path.is_relative_to(docs) and path.suffix == ".md" and specs not in path.parents for path in changed
        )
        return before.keys() == self._stamps.keys() and all(is_prose)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Collect MkDocs' warnings. A failure ends the edition, and never the server."""
        logger, warnings = logging.getLogger("mkdocs"), self._warnings
        logger.addHandler(warnings)
        try:
            yield
        except Exception as error:
            self._edition, self.is_broken = None, True
            if not isinstance(error, HookbookError | MkDocsException | OSError):
                log.error("%s", traceback.format_exc())
            elif not (isinstance(error, Abort) and warnings.messages):
                log.error("%s", error)
        finally:
            logger.removeHandler(warnings)
