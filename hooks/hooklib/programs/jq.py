"""jq, and the two programs called yq. Their filters can print the environment and load files."""

from __future__ import annotations

import os

from .declaration import HELP, Call, Parsed, Program, is_known

_JQ_REACHES_OUT = r"(?<![\w.$])(?:env|import|include|modulemeta)\b|(?<![\w.])ENV\b"
_YQ_REACHES_OUT = rf"{_JQ_REACHES_OUT}|(?<![\w.])\w*(?:env|load|eval|system)"
_TELLTALES = ("env", "ENV", "import", "include", "modulemeta", "load", "eval", "system")
_NOTE = "A literal filter that neither reads the environment nor loads a file."


def check_filter(call: Call, text: str, reaches_out: str = _JQ_REACHES_OUT) -> None:
    call.spend_on(text, 50)
    if not is_known(text):
        call.unknown(f"the filter of `{call.name}` is only known at run time")
    if not any(word in text for word in _TELLTALES):
        return
    import re

    # With a comment or an interpolation, a quote no longer tells text from code.
    code = text if "#" in text or "\\(" in text else re.sub(r'(?s)"(?:\\.|[^"\\])*"?', '""', text)
    if word := re.search(reaches_out, code):
        call.unknown(f"the filter of `{call.name}` uses `{word[0]}`")


def _jq(call: Call, parsed: Parsed) -> None:
    filters = [] if parsed.has("-f") else parsed.operands[:1]
    for text in filters:
        check_filter(call, text)
    for file in parsed.operands[len(filters) :] + parsed.values("--rawfile"):
        call.reads(file)


def _yq(call: Call, parsed: Parsed) -> None:
    has_subcommand = parsed.operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"])
    operands = parsed.operands[1:] if has_subcommand else parsed.operands
    for text in operands[:1]:
        check_filter(call, text, _YQ_REACHES_OUT)
        if text.endswith(".yq"):
            call.unknown(f"`yq` reads its filter from `{text}`")
    if any(word[:1] == "-" and word[:2] != "--" and "i" in word for word in call.args):
        call.unknown("to the Python `yq`, an `i` anywhere in a short option means in place")
    # The Go program takes its first operand for a file if there is one of that name.
    is_filter = operands and operands[0][:1] == "." and not os.path.lexists(os.path.join(call.cwd, operands[0]))
    for file in operands[1:] if is_filter and "./" not in operands[0] else operands:
        call.reads(file)
    if parsed.has("-i"):
        for file in operands[1:]:
            call.writes(file, "in-place")


PROGRAMS = [
    Program(
        "jq",
        """-n|--null-input -R|--raw-input -s|--slurp -c|--compact-output -r|--raw-output --raw-output0 -j|--join-output
        -a|--ascii-output -S|--sort-keys -C|--color-output -M|--monochrome-output --tab --indent= --unbuffered --stream
        --seq -e|--exit-status --arg=2 --argjson=2 --rawfile|--slurpfile=2 --args --jsonargs""",
        "-f|--from-file -L=",
        queries=f"{HELP} -h -V",
        then=_jq,
        inert=True,
        note=_NOTE,
    ),
    Program(
        "yq",
        """-r|--raw-output|--unwrapScalar -e|--exit-status -n|--null-input -o|--output-format= -p|--input-format=
        -I|--indent= -P|--prettyPrint -C|--colors -M|--no-colors -N|--no-doc -j|--tojson -c|--compact-output
        -y|--yaml-output -Y|--yaml-roundtrip -S|--sort-keys --arg=2 -0|--nul-output""",
        "-i|--inplace|--in-place -s|--split-exp --from-file=read",
        queries=f"{HELP} -h -V",
        then=_yq,
        note=_NOTE,
    ),
]
