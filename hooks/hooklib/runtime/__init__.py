"""One call of a hook: read the event, apply the team's policy to the hook's decisions, and print one answer."""

import os
import sys


class _OwnModules:
    """Finds each of hooklib's modules at its one possible path. Python's general search adds a tenth to a call.

    A module that is found this way has no `__file__`. Its path is `__spec__.origin`.
    """

    @staticmethod
    def find_spec(name: str, folders: list[str], target: object = None) -> object:
        if not name.startswith("hooklib."):
            return None
        file = f"{folders[0]}/{name.rpartition('.')[2]}.py"
        if not os.access(file, os.F_OK):
            return None
        # The two types are taken from this module, because importing them would cost what is saved.
        return type(__spec__)(name, type(__spec__.loader)(name, file), origin=file)  # type: ignore[call-arg,misc]


sys.meta_path.insert(0, _OwnModules)  # type: ignore[arg-type]
