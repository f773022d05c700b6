"""The report of `hookbook status` as text for a terminal."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from hookbook.deploy.status.model import Report, Revision, Row
from hookbook.text import count, visible

_YES_OR_NO = {True: "yes", False: "NO"}


def report_lines(report: Report) -> Iterator[str]:
    # A project's files reach this text, so control characters are spelt out.
    return map(visible, _lines(report))


def _lines(report: Report) -> Iterator[str]:
    for (name, scope, route), group in groupby(report.hooks, lambda row: (row.set, row.scope, row.route)):
        rows = list(group)
        cells = [["HOOK", "REGISTERED", "MATCHES", "LIVE", "LAST FIRED"], *map(_cells, rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        yield f"{name}: {scope} scope, {route} route"
        yield from ("  " + "  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
        own = (each for each in report.revisions if (each.set, each.scope, each.route) == (name, scope, route))
        yield from (f"  {' '.join(_history(each))}" for each in own if each.commit)
        yield from (f"  {remark}" for row in rows for remark in _remarks(row))
        of_set = (each for each in report.exceptions if (each.set, each.scope, each.route) == (name, scope, route))
        yield from (f"  {sentence}" for each in of_set for sentence in each.sentences)
        yield ""
    if report.hooks:
        yield report.client.detail
    for problem in report.problems:
        yield f"{problem.cause}\n  Fix: {problem.fix}"
    yield f"{count(len(report.problems), 'problem')}." if report.problems else "No problems."


def _history(revision: Revision) -> Iterator[str]:
    yield f"Deployed from commit {revision.commit!s:.12}{', with uncommitted changes' if revision.uncommitted else ''}."
    head = f"the HEAD of {revision.compared_with}"
    if revision.compared_with is None:
        yield "To see how far that is behind, run this in its repository."
    elif revision.behind is None:
        yield f"{revision.compared_with} does not have that commit."
    elif revision.behind:
        yield f"That is {count(revision.behind, 'commit')} behind {head}, with {revision.behind_in_hooks} in hooks/."
    elif not revision.ahead:
        yield f"That is {head}."
    if revision.ahead:
        yield f"It has {count(revision.ahead, 'commit')} that {'HEAD' if revision.behind else head} lacks."
    if revision.behind_upstream and revision.behind_upstream > (revision.behind or 0):
        yield f"It is {count(revision.behind_upstream, 'commit')} behind the upstream branch, as last fetched."


def _cells(row: Row) -> list[str]:
    hook = f"{row.hook} (trial)" if row.trial else row.hook
    if row.left_out and not row.registered:
        return [hook, "left out", "-", "-", "-"]
    matches = "-" if row.matches is None else _YES_OR_NO[row.matches]
    live = ("not tested" if row.untried else "no example") if row.live is None else _YES_OR_NO[row.live]
    live = "paused" if row.live and row.paused_until else live
    live = "off here" if row.live and row.off_here else live
    fired = _time(row.last_fired) if row.last_fired else "never" if row.leaves_marks else "not recorded"
    return [hook, _YES_OR_NO[row.registered], matches, live, fired]


def _remarks(row: Row) -> Iterator[str]:
    paused = {row.hook: row.paused_until, **{f"{row.hook}/{rule}": end for rule, end in row.paused_rules.items()}}
    for name, end in paused.items():
        if end:
            yield f"{name} is paused until {_time(end)}. `hookbook resume {name}` ends that now."
    if row.live is None and row.untried:
        yield f"Nothing shows that {row.hook} works: {row.untried}."
    elif row.live is None:
        yield f"{row.hook} has no example that an empty script would fail, so nothing shows that it works."
    for rule, verdict in row.overridden.items():
        answer = "no answer" if verdict == "passthrough" else f"the verdict {verdict}"
        yield f"Under the team's policy, the example of {row.hook}/{rule} gets {answer}."
    if row.last_error_at:
        yield f"Last internal error of {row.hook}, {_time(row.last_error_at)}: {row.last_error}"


def _time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S}"
