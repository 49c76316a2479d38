"""A `tickworld serve` process that lasts no longer than its owner."""

import json
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from ._command import Command, StrPath, find_command
from .errors import ServerError

KEEPER = Path(__file__).with_name("_keeper.py")
KEPT_ERROR_LINES = 40


def _setting(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    return json.dumps(value, default=lambda number: number.tolist())


def _stop(keeper: subprocess.Popen[str], owner: int) -> None:
    # A forked process inherits this finalizer, but not the server.
    if os.getpid() != owner or keeper.stdin is None:
        return
    # Closing is not enough, since a forked process may hold the pipe open too.
    with suppress(OSError), keeper.stdin:
        keeper.stdin.write("\n")
    keeper.wait()


def _find_announcement(output: IO[str], found: queue.SimpleQueue[dict[str, str] | None]) -> None:
    """Reads to the end, since a world may print, and would block on a full pipe."""
    with output:
        for line in output:
            if line.startswith('{"url":'):
                found.put(json.loads(line))
            else:
                sys.stdout.write(line)
    found.put(None)


class Server:
    """Serves a built-in world, a file or a folder, on a free port of this machine.

    It ends on `close`, on being collected, or with this process, however that ends. `flags` are any others of
    `tickworld serve`, and `timeout` is the seconds that it has to start.
    """

    def __init__(
        self,
        world: StrPath,
        *,
        seed: int | str | None = None,
        params: Mapping[str, Any] | None = None,
        pace: str | None = None,
        players: int | None = None,
        record: StrPath | None = None,
        limits: Mapping[str, int] | None = None,
        flags: Sequence[str] = (),
        command: Command | None = None,
        timeout: float = 60,
    ) -> None:
        options = {"seed": seed, "pace": pace, "players": players, "record": record and os.fspath(record)}
        arguments = [
            *(f"--{name}={value}" for name, value in options.items() if value is not None),
            *(f"--set={name}={_setting(value)}" for name, value in (params or {}).items()),
            *(f"--server-limit={name}={value}" for name, value in (limits or {}).items()),
            *flags,
        ]
        serve = [*find_command(command), "serve", "--port=0", "--json", *arguments, "--", os.fspath(world)]
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", KEEPER, *serve],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C in a terminal or a notebook is for the caller, who may want to go on.
            start_new_session=True,
        )
        self._stop = weakref.finalize(self, _stop, keeper, os.getpid())
        try:
            announced = self._await_start(keeper, os.fspath(world), timeout)
        except BaseException:
            self.close()
            raise
        self.url = announced["url"]
        self.token = announced["token"]
        self.operator_token = announced["operatorToken"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        """Returns once the process has ended, and any recording is complete."""
        self._stop()

    @staticmethod
    def _await_start(keeper: subprocess.Popen[str], world: str, timeout: float) -> dict[str, str]:
        found: queue.SimpleQueue[dict[str, str] | None] = queue.SimpleQueue()
        complaints = _Complaints()
        listener = threading.Thread(target=complaints.hear, args=(keeper.stderr,), daemon=True)
        listener.start()
        threading.Thread(target=_find_announcement, args=(keeper.stdout, found), daemon=True).start()
        try:
            announced = found.get(timeout=timeout)
        except queue.Empty:
            raise ServerError(f"the server of {world} did not start in {timeout:g} s") from None
        if announced is None:
            listener.join(timeout)
            said = "".join(complaints.release()).strip().removeprefix("error: ")
            raise ServerError(f"cannot serve {world}: {said or 'the command ended with no message'}")
        sys.stderr.writelines(complaints.release())
        return announced


class _Complaints:
    """Holds back standard error while it may explain a failure to start. After that it passes it on."""

    def __init__(self) -> None:
        self._held: deque[str] | None = deque(maxlen=KEPT_ERROR_LINES)
        self._lock = threading.Lock()

    def hear(self, errors: IO[str]) -> None:
        with errors:
            for line in errors:
                with self._lock:
                    if self._held is None:
                        sys.stderr.write(line)
                    else:
                        self._held.append(line)

    def release(self) -> Iterable[str]:
        with self._lock:
            held, self._held = self._held, None
        return held or ()
