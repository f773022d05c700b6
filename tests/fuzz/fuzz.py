"""Coverage-guided fuzzing, for `make fuzz`: `fuzz.py parser|effects|header [libFuzzer's options]`.

No command is executed. A crash or a hang is saved under build/fuzz/; make it a test.
"""

import json
import os
import random
import sys
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "hooks"), str(ROOT / "tests")]

with atheris.instrument_imports(include=["hooklib", "hookbook"]):
    import hooklib  # noqa: F401

    del sys.meta_path[0]  # hooklib's own finder would load its modules past the instrumentation
    from hookbook.catalog.load import load_hooks
    from hookbook.catalog.model import Config
    from hookbook.catalog.policy import compile_policy
    from hooklib.runtime import introspect
    from hooklib.shell import TooLarge, limits, parse
    from support import shell, shell_text

    introspect.programs()  # imports every family while it can still be instrumented


def fuzz_parser(data):
    try:
        parse(data.decode("utf-8", "surrogateescape"))
    except TooLarge:
        return


def fuzz_effects(data):
    command = data.decode("utf-8", "replace").replace("\ufffd", "\ud800")  # JSON can spell a lone surrogate
    scripts = [str(shell.HOOKS / f"{hook}.py") for hook in ("bash_authorize", "intercept_bash", "test_run_context")]
    answers = introspect.judge(scripts, shell.payload(command))
    assert all(answer["verdict"] != "error" and not answer["error"] for answer in answers), answers
    assert answers[0]["verdict"] != "allow" or shell_text.bash_accepts(command), "approved, and bash rejects it"


def fuzz_header(data):
    root = Path(os.environ["HOME"])
    (root / "hooks").mkdir(exist_ok=True)
    (root / "hooks/fuzzed.py").write_bytes(data)
    catalog = load_hooks(root, Config("fuzzed"))
    if not catalog.findings:
        compile_policy(catalog)


def commands():
    for cases in (ROOT / "tests/hooks/cases").glob("*.jsonl"):
        yield from (json.loads(line)["command"] for line in cases.read_text("utf-8").split("\n") if line)
    yield from (shell_text.command(random.Random(seed), depth=2) for seed in range(200))
    yield from (f"{row['name'].split(',')[0]} {' '.join(row['options'][:6])} a" for row in introspect.programs())


def headers():
    return (script.read_text("utf-8") for script in shell.HOOKS.glob("*.py"))


def main(target, *options):
    fuzz, seeds, length = {
        "parser": (fuzz_parser, commands, 400),
        "effects": (fuzz_effects, commands, 300),
        "header": (fuzz_header, headers, 5000),
    }[target]
    corpus = ROOT / "build/fuzz" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_text(seed, "utf-8")
    limits.MAX_STEPS //= 20  # reach the limit sooner, since instrumented code is slow
    home = corpus.with_name(f"{target}-home")
    home.mkdir(exist_ok=True)
    os.environ.update(HOME=str(home), CLAUDE_CONFIG_DIR=f"{home}/.claude")
    defaults = [f"-max_len={length}", "-timeout=10", "-seed=1", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *defaults, *options, str(corpus)], fuzz)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
