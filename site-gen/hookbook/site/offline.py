"""What the search needs when the site is opened from a disk, where a page may load scripts and nothing else."""

import json
from pathlib import Path

from hookbook import traces


@traces(spec="040", story="US-007", reqs=["REQ-040-455"])
def write_search_script(site: Path) -> None:
    """The Material theme looks for this file. `assets/search.js` starts the worker from the text in it."""
    index, workers = site / "search/search_index.json", sorted(site.glob("assets/javascripts/workers/search.*.js"))
    if index.is_file() and workers:
        worker = json.dumps(workers[0].read_text("utf-8"))
        script = f"var __index = {index.read_text('utf-8')};\nvar __searchWorker = {worker};\n"
        index.with_suffix(".js").write_text(script, "utf-8")
