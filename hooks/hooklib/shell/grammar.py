"""Reads lists, pipelines and compound commands, by recursive descent."""

from __future__ import annotations

from . import nodes
from .cursor import ShellSyntaxError
from .limits import STEPS_PER_COMMAND, Budget
from .nodes import Command, Script, Sequence, Word
from .simple import SimpleCommandReader

_CLOSERS = frozenset(("then", "elif", "else", "fi", "do", "done", "esac", "}"))
_OPENERS = frozenset(("{", "if", "while", "until", "for", "select", "case", "[["))
_NEVER_A_COMMAND = _CLOSERS | {"!", "in", "]]"}


def parse(text: str, budget: Budget | None = None) -> Script:
    """Parse `text` as bash would. Raises `TooLarge` past the limits."""
    return Parser(text, budget or Budget()).script()


class Parser(SimpleCommandReader):
    def script(self) -> Script:
        commands: list[Command] = []
        try:
            self.skip_newlines()
            while self.peek():
                commands += self._complete_line()
                self.skip_newlines()
        except ShellSyntaxError as error:
            return Script(Sequence(commands), str(error))
        return Script(Sequence(commands))

    def _complete_line(self) -> list[Command]:
        commands: list[Command] = []
        while self._list_item(commands) and self.skip_blanks() not in ("", "\n"):
            pass
        if self.skip_blanks() and not self.newline():
            raise self.unexpected()
        self.read_heredocs()
        return commands

    def commands_in_parentheses(self) -> Script:
        outer = self.open_heredocs, self.in_substitution, self.in_conditional
        self.open_heredocs, self.in_substitution, self.in_conditional = [], True, False
        with self.budget:
            body = self._list(may_be_empty=True)
        self.expect(")")
        unread = self.open_heredocs
        self.open_heredocs, self.in_substitution, self.in_conditional = outer
        self.open_heredocs += unread
        return Script(body)

    def _list(self, may_be_empty: bool = False) -> Sequence:
        commands: list[Command] = []
        self.skip_newlines()
        while self.peek() not in ("", ")", ";") and self.peek_token() not in _CLOSERS:
            if not self._list_item(commands) and self.peek() != "\n":
                break
            self.skip_newlines()
        if not commands and not may_be_empty:
            raise self.unexpected()
        return Sequence(commands)

    def _list_item(self, commands: list[Command]) -> bool:
        """Add the next and-or list to `commands`, and say whether a `;` or `&` ended it."""
        command = self._and_or()
        separator = self.skip_blanks()
        separated = separator in (";", "&") and not self.sees(";;", ";&") and self.take(separator)
        commands.append(nodes.Background(command) if separator == "&" else command)
        return separated

    def _and_or(self) -> Command:
        first = self._pipeline()
        rest = []
        while operator := self.take_any(("&&", "||")):
            self.skip_newlines()
            rest.append((operator, self._pipeline()))
        return nodes.AndOr(first, rest) if rest else first

    def _pipeline(self) -> Command:
        negated = prefixed = False
        while (token := self.peek_token()) in ("!", "time"):
            self.take(token)
            self.budget.spend()
            prefixed, negated = True, negated != (token == "!")
            if token == "time":
                self.take_token("-p")
                self.take_token("--")
        if prefixed and self.peek() in ("", "\n", ";") and not self.sees(";;", ";&"):
            return Sequence([])
        stages = [self._command(token)]
        while self.skip_blanks() == "|" and not self.sees("||"):
            if self.take_any(("|&", "|")) == "|&":
                both = nodes.Redirect("2", ">&", Word([nodes.Text("1", quoted=False)], "1"))
                stages[-1] = nodes.Redirected(stages[-1], [both])
            self.skip_newlines()
            stages.append(self._command(self.peek_token()))
        command = nodes.Pipeline(stages) if len(stages) > 1 else stages[0]
        return nodes.Negation(command) if negated else command

    def _command(self, token: str) -> Command:
        if token in _OPENERS or self.peek() == "(":
            return self._compound()
        if token in _NEVER_A_COMMAND:
            raise self.unexpected()
        if token == "coproc" and self.take(token):
            return self._coprocess()
        if token == "function" and self.take(token):
            name = self._required_word()
            self._take_empty_parentheses()
            return self._function(name)
        command = self.simple_command()
        is_one_word = len(command.words) == 1 and not command.assignments and not command.redirects
        if is_one_word and self._take_empty_parentheses():
            return self._function(command.words[0])
        return command

    def _take_empty_parentheses(self) -> bool:
        start = self.position
        if self.skip_blanks() == "(" and self.take("(") and self.skip_blanks() == ")":
            return self.take(")")
        self.position = start
        return False

    def _function(self, name: Word) -> Command:
        self.skip_newlines()
        return nodes.Function(name.bare or name.source, self._compound())

    def _coprocess(self) -> Command:
        start = self.position
        token = self.peek_token()
        if token in _OPENERS or self.peek() == "(":
            return nodes.Background(self._compound())
        if token in _NEVER_A_COMMAND or token in ("coproc", "function"):
            raise self.unexpected()
        if token and self.take(token) and (self.peek_token() in _OPENERS or self.peek() == "("):
            return nodes.Background(self._compound())
        self.position = start
        return nodes.Background(self.simple_command())

    def _compound(self) -> Command:
        self.budget.spend(STEPS_PER_COMMAND)
        with self.budget:
            body = self._compound_body()
        redirects = []
        while redirect := self.redirect():
            redirects.append(redirect)
        if redirects and self.at_word():
            raise self.unexpected()
        return nodes.Redirected(body, redirects) if redirects else body

    def _compound_body(self) -> Command:
        keyword = self.peek_token()
        if keyword in _OPENERS:
            self.take(keyword)
            return self._after_keyword(keyword)
        expression = self.arithmetic()
        if expression:
            return nodes.Calculation(expression)
        self.expect("(")
        body = self._list()
        self.expect(")")
        return nodes.Subshell(body)

    def _after_keyword(self, keyword: str) -> Command:
        if keyword == "{":
            return self._list_up_to("}")
        if keyword == "[[":
            from .conditional import read_conditional

            return read_conditional(self)
        if keyword == "if":
            return self._if()
        if keyword == "case":
            return self._case()
        if keyword in ("for", "select"):
            return self._for(keyword)
        condition = self._list_up_to("do")
        return nodes.While(nodes.Negation(condition) if keyword == "until" else condition, self._list_up_to("done"))

    def _list_up_to(self, closer: str) -> Sequence:
        body = self._list()
        self.expect_token(closer)
        return body

    def _if(self) -> Command:
        branches: list[tuple[Command, Command]] = [(self._list_up_to("then"), self._list())]
        while self.take_token("elif"):
            branches.append((self._list_up_to("then"), self._list()))
        otherwise = self._list() if self.take_token("else") else None
        self.expect_token("fi")
        return nodes.If(branches, otherwise)

    def _for(self, keyword: str) -> Command:
        self.skip_blanks()
        clauses = self.arithmetic() if keyword == "for" else None
        if clauses:
            if sum(part.value.count(";") for part in clauses.parts if isinstance(part, nodes.Text)) != 2:
                raise ShellSyntaxError("`for ((...))` needs three expressions")
            self._take_semicolon()
            return nodes.While(nodes.Calculation(clauses), self._loop_body())
        name = self._required_word()
        words = None
        if not self._take_semicolon():
            self.skip_newlines()
            if self.take_token("in"):
                words = []
                while self.at_word():
                    words.append(self.word())
                self._take_semicolon()
        return nodes.For(name.bare or name.source, words, self._loop_body(), is_menu=keyword == "select")

    def _take_semicolon(self) -> bool:
        return self.skip_blanks() == ";" and self.take(";")

    def _loop_body(self) -> Command:
        self.skip_newlines()
        if self.take_token("{"):
            return self._list_up_to("}")
        self.expect_token("do")
        return self._list_up_to("done")

    def _case(self) -> Command:
        case = nodes.Case(self._required_word(), [])
        self.skip_newlines()
        self.expect_token("in")
        self.skip_newlines()
        while not self.take_token("esac"):
            self.take("(")
            patterns = [self._required_word()]
            while self.skip_blanks() == "|" and self.take("|"):
                patterns.append(self._required_word())
            self.expect(")")
            body = self._list(may_be_empty=True)
            terminator = self.take_any((";;&", ";;", ";&"))
            case.clauses.append((patterns, body, terminator or ";;"))
            if not terminator:
                self.expect_token("esac")
                break
            self.skip_newlines()
        return case

    def _required_word(self) -> Word:
        if not self.at_word():
            raise self.unexpected()
        return self.word()
