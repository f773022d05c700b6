"""One call of a hook: read the event, apply the team's policy to the hook's decisions, and print one answer."""

from __future__ import annotations

import os
import sys

# What `importlib.machinery` offers under the same names. These two are loaded already, and it is not.
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader


class _OwnModules:
    """Finds hooklib's modules and packages by their paths. Python's general search adds a tenth to a call.

    A module that is found this way has no `__file__`. Its path is `__spec__.origin`.
    """

    @staticmethod
    def find_spec(name: str, folders: list[str], target: object = None) -> ModuleSpec | None:
        if not name.startswith("hooklib."):
            return None
        path = f"{folders[0]}/{name.rpartition('.')[2]}"
        for file, subfolders in ((f"{path}.py", None), (f"{path}/__init__.py", [path])):
            if os.access(file, os.F_OK):
                spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
                spec.submodule_search_locations = subfolders
                return spec
        return None


sys.meta_path.insert(0, _OwnModules)  # type: ignore[arg-type]
