"""How long an edit takes to appear under `hookbook serve`, beside a cold `hookbook build` of the same repository."""

import os
import shutil
import statistics
import time

from bench.timing import HOOKBOOK, timed
from support.git import commit
from support.repos import PROJECT_ROOT, Repo
from support.serving import serving

OWN_SOURCES = ("docs", "hooks", "rulings", "site-gen", "tests", "mkdocs.yml", "pyproject.toml", "README.md")
# What is edited: the file, the text after which a word goes, and the page that must show it.
EDITS = {
    "a manual page": ("docs/index.md", "\n\n", ""),
    "a header's summary": ("hooks/intercept_bash.py", '# summary = "Refuses ', "hooks/intercept_bash/"),
    "a header's example": ("hooks/intercept_bash.py", '"truncate -s 0 app.py ', "hooks/intercept_bash/overwrite/"),
}
GAPS = (0.5, 1, 3, 5, 8)  # seconds before each edit, so that some meet the work that follows the last one


def measure(home, commands):
    os.environ["HOOKBOOK_PYODIDE"] = "none"  # or the cold build would include a download
    own, team = home / "own", home / "team"
    own.mkdir()
    for name in OWN_SOURCES:
        (shutil.copytree if (PROJECT_ROOT / name).is_dir() else shutil.copy)(PROJECT_ROOT / name, own / name)
    timed([HOOKBOOK, "init", team])
    for title, root in (("this repository", own), ("a repository from `init`", team)):
        commit(root, "Add everything")
        cold = timed([HOOKBOOK, "build", "--root", root])[0]
        yield f"{title}: a cold build takes {cold:.1f} s"
        repo = Repo(root)
        _replace(repo, "hooks/intercept_bash.py", '"truncate -s 0 app.py"', '"truncate -s 0 app.py "')
        with serving(root) as site:
            site.get("search/search_index.json")
            for what, edit in EDITS.items():
                times = [_until_shown(site, repo, *edit, gap) for gap in GAPS]
                median, worst = statistics.median(times), max(times)
                yield f"  {what}: {median:.2f} s, {median / cold:.3f} of that; at worst {worst:.2f} s"


def _until_shown(site, repo, path, after, address, gap):
    time.sleep(gap)
    word = f"w{time.monotonic_ns()}"
    _replace(repo, path, after, f"{after}{word} ")
    start = time.perf_counter()
    page = site.get(address)
    seconds = time.perf_counter() - start
    if word not in page or "cannot be built" in page:
        raise SystemExit(f"the edit of {path} is not on /{address}")
    return seconds


def _replace(repo, path, old, new):
    (repo.root / path).write_text(repo.read(path).replace(old, new, 1), "utf-8")
