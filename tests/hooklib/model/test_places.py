import itertools
import os

from hooklib.model.places import real


def test_real_agrees_with_realpath(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to("folder")
    (tmp_path / "folder/link").symlink_to("../missing")
    for names in itertools.product(["folder", "file", "link", "missing", ".", "..", ""], repeat=3):
        path = "/".join([str(tmp_path), *names])
        assert real(path) == os.path.realpath(path)
    assert real("/") == "/"
