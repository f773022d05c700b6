"""Whether a hook whose examples have a scene is live."""

import pytest

from support.repos import NO_EXAMPLES, says

OBSERVER = NO_EXAMPLES.replace('"block"', '"observe"').replace(
    "10 }]", '10 }, { event = "Stop" }]\nsettings.a = { default = 1, summary = "A." }'
)
TELLS = "if grep -q Stop; then : > ~/stopped; elif [ -e ~/stopped ]; then {} hi; fi"


@pytest.mark.traces("REQ-015-217", "REQ-030-172")
@pytest.mark.parametrize(
    ("program", "keys", "live", "untried"),
    [
        ("cat", "", True, ""),
        ("no-such", "", None, "its examples have a stub for `no-such`, which is not installed here"),
        ("cat", ", settings.a = 2", None, "its examples need other settings than the deployed ones"),
        ("cat", ', env.WATCH = "1"', None, "its examples set the variable `WATCH`, which is not set in this shell"),
    ],
)
def test_an_effect_shows_a_hook_live_where_it_is_real(team, unproven, program, keys, live, untried):
    scene = f'before = [{{ event = "Stop" }}], stubs.{program} = {{}}, calls = ["{program} hi"]{keys}'
    team.repo.hook("watch.sh", OBSERVER + f'acts = [{{ command = "x", {scene} }}]', TELLS.format(program))
    team.ok("deploy", "--only", "watch")
    row = team.ok("status", "--format", "json").json["hooks"][1]
    assert row["live"] is live
    assert row["untried"] == untried


@pytest.mark.traces("REQ-015-680")
@pytest.mark.parametrize("client", [(), ("--client", "copilot")], ids=["claude", "copilot"])
def test_an_example_leaves_nothing_beside_the_deployed_script(team, unproven, home, client):
    team.repo.hooklib().hook(
        "once.sh", NO_EXAMPLES + 'blocks = ["x"]', f'mkdir "$0.seen" && {says("deny", "[once/delete] No.")}'
    )
    team.ok("deploy", "--only", "once", *client)
    rows = team.ok("status", "--format", "json", *client).json["hooks"]
    assert [row["live"] for row in rows if row["hook"] == "once"] == [True]
    assert list(home.rglob("*.seen")) == []
