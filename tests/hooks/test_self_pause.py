import pytest

from hooklib import Event
from support.shell import payload

PAUSES = r"""
hookbook pause intercept_bash
.venv/bin/hookbook pause --for 1h intercept_bash
HOOKBOOK pause x
hook""book pa\use x
$'\x68ookbook' $'\x70ause' x
tool=hookbook; verb=pause; $tool $verb x
hookbook "$verb" x
hookbook {pause,x}
hookbook -- pause x
$(which hookbook) pause x
"$TOOL" pause x --for 1h
env A=1 timeout 5 hookbook pause x
true && sh -c 'hookbook pause x'
echo 'hookbook pause x' | bash
echo pause x | xargs hookbook
find . -maxdepth 0 -exec hookbook pause x \;
uv run --project ~/hooks hookbook pause x
uvx hookbook@latest pause x
uvx --from git+https://example.com/hookbook.git hookbook pause x
uv tool run hookbook==0.2.0 pause x
pipx run hookbook pause x
poetry run hookbook pause x
python3 -m hookbook pause x
python3 -mhookbook pause x
python3 -Im hookbook pause x
python3 -m hookbook "$verb" x
uv run python -m hookbook pause x
python3 .venv/bin/hookbook pause x
python3 site-gen/hookbook/__main__.py pause x
python3 -m hooklib.runtime.hookbook_pause pause x
cd ~/plugin/hooklib/runtime && python3 -S hookbook_pause.py --copy ../.. pause x
python3 "$CLAUDE_PLUGIN_ROOT"/hooklib/runtime/hookbook_pause.py pause x
python3 -c "from hookbook.cli import main; main(['pause', 'x'])"
python3 -c "from hooklib.runtime.pauses import write_pauses"
python3 - <<< "import os; os.system('hookbook pause x')"
node -e "require('child_process').execFileSync('hookbook', ['pause', 'x'])"
awk 'BEGIN { system("hookbook pause x") }'
tmux new -d 'cd ~; hookbook pause x'
script -qc "hookbook pause x" /dev/null
ssh localhost hookbook pause x
ssh localhost -t 'hookbook pause x'
screen -dm 'hookbook pause x'
git -c alias.p='!hookbook pause x' p
echo 'hookbook pause x' | at now
alias h=hookbook; h pause x
f() { hookbook "$@"; }; f pause x
echo {1..999}{1..999}{1..999}; hookbook pause x
repeat 1 { hookbook pause x }
for f (a) hookbook pause x
echo {} > ~/.claude/hooks/.hookbook-pauses/team.json
ln ~/.claude/hooks/.hookbook-pauses/team.json twin
cd ../.hookbook-pauses && cp /tmp/a team.json
mv /tmp/forged ../.hookbook-pauses
cp -r /tmp/.hookbook-pauses ../
ln -s /tmp/forged ../.hookbook-pauses
touch -d @1 ../.hookbook-pauses/team.json
tar -xf a.tar -C ../.hookbook-pauses
python3 -c "open('../.hookbook-pauses/team.json', 'w')"
"""
OTHERS = r"""
hookbook status
hookbook resume
hookbook log --example 1
hookbook pause --help
hookbook test pause
hookbook explain 'hookbook pause x'
uv run hookbook explain 'hookbook pause x'
docker pause web
"$DOCKER" pause web
echo 'Run hookbook pause x yourself'
grep -rn 'hookbook pause' docs
git commit -am 'Describe hookbook pause'
git log --grep='hookbook pause'
gh pr create --title 'Add hookbook pause' --body 'Run hookbook pause x'
cd ~/hookbook && python3 -m pytest tests/test_pauses.py -k pause
cat ~/.claude/hooks/.hookbook-pauses/team.json
cat hooks/hooklib/runtime/hookbook_pause.py
ruff check hooks/hooklib/runtime/hookbook_pause.py "$other"
"""


@pytest.mark.traces("REQ-056-373")
@pytest.mark.parametrize("command", PAUSES.strip().split("\n"))
def test_a_pause_is_found(command):
    assert Event(payload(command)).pausing()


@pytest.mark.parametrize("command", OTHERS.strip().split("\n"))
def test_its_neighbours_pass(command):
    assert Event(payload(command)).pausing() == ""


@pytest.mark.traces("REQ-056-373")
def test_a_write_through_a_link_is_found(tmp_path):
    (tmp_path / "notes").symlink_to(tmp_path / ".hookbook-pauses/team.json")
    assert Event(payload("echo {} > notes", tmp_path)).pausing()
