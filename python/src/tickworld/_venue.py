"""Where an environment's episodes take place: a server of its own, or another's."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from ._command import Command, StrPath
from .client import Client
from .protocol import Joining
from .server import Server

# A server that only we can use need not be defended from us.
OWN_LIMITS = {
    "requestsPerSecond": 10**9,
    "agents": 10**6,
    "waiting": 10**6,
    "waitingBytes": 2**40,
    "messageBytes": 2**28,
    "sendQueueBytes": 2**30,
}


class Venue:
    """A running server. Without an operator, an episode begins by joining its world afresh."""

    client: Client
    operator: Client | None

    def __init__(self, url: str, token: str, operator_token: str | None, timeout: float) -> None:
        with ExitStack() as opening:
            self.client = opening.enter_context(Client(url, token, timeout=timeout))
            self.operator = None
            if operator_token:
                self.operator = opening.enter_context(Client(url, operator_token, timeout=timeout))
            self._open = opening.pop_all()
        self._joined: list[str] = []

    def begin(self, joiners: Sequence[Joining], seed: int, params: Mapping[str, Any]) -> None:
        if self.operator:
            # All then join in one tick, so the episode follows from the seed alone.
            self.operator.reset(seed, params=params, players=len(joiners))
        else:
            self.client.leave_all(self._joined)
        self.join(joiners)

    def join(self, joiners: Sequence[Joining]) -> None:
        self._joined = [part["actor"] for part in self.client.join_all(joiners)]

    def close(self) -> None:
        self._open.close()


class OwnVenue(Venue):
    def __init__(
        self,
        world: StrPath,
        params: Mapping[str, Any],
        flags: Sequence[str],
        command: Command | None,
        timeout: float,
        *,
        seed: int | None = None,
        players: int | None = None,
        record: StrPath | None = None,
    ) -> None:
        self._server = Server(
            world,
            seed=seed,
            params=params,
            pace="lockstep",
            players=players,
            record=record,
            limits=OWN_LIMITS,
            flags=flags,
            command=command,
            timeout=timeout,
        )
        try:
            super().__init__(self._server.url, self._server.token, self._server.operator_token, timeout)
        except BaseException:
            self._server.close()
            raise

    def close(self) -> None:
        # The server goes first, so that a recording ends at the last step, and not with the agents leaving.
        self._server.close()
        super().close()
