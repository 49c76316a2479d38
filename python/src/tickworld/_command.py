"""Finds the `tickworld` command. It never fetches one."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .errors import ServerError

StrPath = str | os.PathLike[str]
Command = StrPath | Sequence[str]

MAIN = Path("dist", "src", "cli", "main.js")
ADVICE = (
    "work in a project that has Tickworld in its node_modules, or in a clone after `npm install`; "
    "or name a clone in TICKWORLD_COMMAND or as `command`; or put the `tickworld` command on the PATH"
)


def _named(name: StrPath) -> list[str]:
    path = Path(name).expanduser()
    if path.is_dir():
        path /= MAIN
    if path.suffix == ".js" and path.is_file():
        return ["node", str(path.absolute())]
    program = shutil.which(path if path.is_file() and path.is_absolute() else name)
    if program is None:
        raise ServerError(f"there is no command at {path}; {ADVICE}")
    return [program]


def find_command(command: Command | None = None) -> list[str]:
    """The one given, or in TICKWORLD_COMMAND, or in the project or clone that we are in, or on the PATH."""
    named = command or os.environ.get("TICKWORLD_COMMAND")
    if named:
        return _named(named) if isinstance(named, str | os.PathLike) else list(named)
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "node_modules" / "tickworld" / MAIN).is_file():
            return _named(folder / "node_modules" / "tickworld")
        if (folder / MAIN).is_file() and (folder / "python" / "src" / "tickworld").is_dir():
            return _named(folder)
    program = shutil.which("tickworld")
    if program is None:
        raise ServerError(f"cannot find the tickworld command; {ADVICE}")
    return [program]
