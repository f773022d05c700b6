"""Which runs have their exit status replaced by another command's before the caller sees it."""

from __future__ import annotations

from ..model.effects import Effects, Run
from ..shell import nodes


class Hidden:
    """`run` could fail unseen, because the status of `by` is reported. `how` is `|`, `||` or `;`."""

    def __init__(self, run: Run, by: str, how: str) -> None:
        self.run = run
        self.by = by
        self.how = how


def hidden_statuses(effects: Effects, runs: list[Run]) -> list[Hidden]:
    """Those of `runs` whose failure would not make the whole command fail, and is not printed or tested."""
    tracker = _Tracker(effects, runs)
    for body, shell in reversed(effects.scripts):  # an inner script is settled before the one that holds it
        tracker.settle(body, shell)
    return tracker.hidden


class _Tracker:
    def __init__(self, effects: Effects, runs: list[Run]) -> None:
        self.hidden: list[Hidden] = []
        self.written_at: dict[nodes.Command | None, Run] = {run.node: run for run in effects.runs if run.node}
        self.carried: dict[nodes.Command | None, list[Run]] = {}
        self.pipefail = self.errexit = False
        self.reads_pipestatus = any("pipestatus" in _source(node).lower() for node in self.written_at if node)
        for run in runs:
            self.carried.setdefault(_node_of(run), []).append(run)

    def settle(self, body: nodes.Command, shell: Run | None) -> None:
        self.pipefail = self.errexit = False
        self._set_options([word for word in shell.args if " " not in word] if shell else [])
        self.carried.setdefault(_node_of(shell), []).extend(self._surfacing(body))

    def _set_options(self, words: list[str]) -> None:
        for word, following in zip(words, [*words[1:], ""]):
            if word.startswith(("-", "+")) and not word.startswith("--"):
                self.errexit = word[0] == "-" if "e" in word or following == "errexit" else self.errexit
                self.pipefail = word[0] == "-" if following == "pipefail" else self.pipefail

    def _surfacing(self, command: nodes.Command) -> list[Run]:
        """The runs whose failure makes `command` fail."""
        if isinstance(command, nodes.Simple):
            run = self.written_at.get(command)
            if run and run.program in ("set", "setopt"):
                self._set_options(["-o", *run.args] if run.program == "setopt" else [*run.args])
            return self.carried.get(command, [])
        if isinstance(command, nodes.Pipeline):
            return self._pipeline(command)
        if isinstance(command, nodes.AndOr):
            return self._and_or(command)
        if isinstance(command, nodes.Sequence):
            return self._sequence(command.commands)
        if isinstance(command, nodes.If):
            for condition, _ in command.branches:
                self._surfacing(condition)
            bodies = [*(body for _, body in command.branches), *filter(None, [command.otherwise])]
            return [run for body in bodies for run in self._surfacing(body)]
        if isinstance(command, nodes.Subshell):
            outer = self.pipefail, self.errexit
            runs = self._surfacing(command.body)
            self.pipefail, self.errexit = outer
            return runs
        if isinstance(command, (nodes.Redirected, nodes.For, nodes.While)):
            return self._surfacing(command.body)
        return []

    def _pipeline(self, pipeline: nodes.Pipeline) -> list[Run]:
        *earlier, last = [self._surfacing(stage) for stage in pipeline.stages]
        runs = [run for stage in earlier for run in stage]
        if self.pipefail:
            return runs + last
        if not self.reads_pipestatus:
            self._hide(runs, pipeline.stages[-1], "|")
        return last

    def _and_or(self, chain: nodes.AndOr) -> list[Run]:
        runs = self._surfacing(chain.first)
        for operator, command in chain.rest:
            if operator == "||" and not self._fails(command):
                self._hide([] if "$?" in _source(command) else runs, command, "||")
                runs = []
            runs = runs + self._surfacing(command)
        return runs

    def _sequence(self, commands: list[nodes.Command]) -> list[Run]:
        surfacing: list[Run] = []
        for index, command in enumerate(commands, 1):
            runs = self._surfacing(command)
            if self.errexit or index == len(commands):
                surfacing += runs
            elif runs and "$?" not in _source(commands[index]):
                self._hide(runs, commands[-1], ";")
        return surfacing

    def _fails(self, command: nodes.Command) -> bool:
        run = self.written_at.get(_last_simple(command))
        return run is not None and run.program in ("false", "exit", "return") and "0" not in run.args

    def _hide(self, runs: list[Run], by: nodes.Command, how: str) -> None:
        last = _last_simple(by)
        name = last.words[0].source if last and last.words else "the last command"
        self.hidden += [Hidden(run, name, how) for run in runs]


def _node_of(run: Run | None) -> nodes.Simple | None:
    while run and not run.node:
        run = run.parent
    return run.node if run else None


def _children(command: nodes.Command) -> list[nodes.Command]:
    if isinstance(command, nodes.AndOr):
        return [command.first, *(each for _, each in command.rest)]
    if isinstance(command, nodes.If):
        return [part for branch in command.branches for part in branch]
    if isinstance(command, (nodes.Subshell, nodes.Redirected)):
        return [command.body]
    return command.stages if isinstance(command, nodes.Pipeline) else getattr(command, "commands", [])


def _last_simple(command: nodes.Command) -> nodes.Simple | None:
    while children := _children(command):
        command = children[-1]
    return command if isinstance(command, nodes.Simple) else None


def _source(command: nodes.Command) -> str:
    """The words of the first thing that `command` does."""
    while children := _children(command):
        command = children[0]
    if isinstance(command, nodes.Conditional):
        return " ".join(word.source for _, operands in command.tests for word in operands)
    if isinstance(command, nodes.Simple):
        return " ".join(word.source for word in (*command.words, *(each.value for each in command.assignments)))
    return ""
