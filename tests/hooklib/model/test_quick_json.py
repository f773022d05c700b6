import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hooklib.model import quick_json
from support.shell import HOOKS

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)

# The scanner fails in other ways while `json` is not imported, and pytest has imported it.
READ_WITHOUT_JSON = """
import sys
sys.path.insert(0, sys.argv[1])
from hooklib.model import quick_json
try:
    quick_json.loads(sys.argv[2])
except ValueError:
    print("refused")
"""


@given(VALUES)
def test_it_reads_what_json_reads(value):
    assert quick_json.loads(f" {json.dumps(value, indent=1)}\n") == value


@given(VALUES)
def test_it_writes_what_json_writes(value):
    assert quick_json.dumps(value) == json.dumps(value)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1,}', "{} {}", '"\n"'])
def test_it_refuses_to_read_what_json_refuses(text):
    done = subprocess.run([sys.executable, "-I", "-S", "-c", READ_WITHOUT_JSON, HOOKS, text], capture_output=True)
    assert done.stdout == b"refused\n"


@pytest.mark.parametrize(("value", "error"), [({"a": {1}}, TypeError), ([float("nan")], ValueError)])
def test_it_refuses_to_write_what_the_client_cannot_read(value, error):
    with pytest.raises(error):
        quick_json.dumps(value)
