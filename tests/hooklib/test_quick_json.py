import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hooklib import quick_json

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8))
def test_it_reads_what_json_reads(value):
    assert quick_json.loads(f" {json.dumps(value, indent=1)}\n") == value


@given(st.recursive(st.text(), lambda inner: st.dictionaries(st.text(), inner), max_leaves=8))
def test_it_writes_what_json_writes(value):
    assert quick_json.dumps(value) == json.dumps(value)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1,}', "{} {}", '"\n"'])
def test_it_refuses_what_json_refuses(text):
    with pytest.raises(json.JSONDecodeError):
        quick_json.loads(text)
