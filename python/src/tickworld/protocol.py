"""The shapes of what passes to and from a server, as in src/client/protocol.ts."""

from typing import Any, Literal, NotRequired, TypedDict

VERSION = 1

Json = dict[str, Any]


class Tool(TypedDict):
    name: str
    description: str
    service: NotRequired[str]
    access: Literal["read", "write", "free"]
    lasting: bool
    input: Json
    output: NotRequired[Json]
    options: NotRequired[list[Json]]


class Part(TypedDict):
    """What a joiner is told."""

    actor: str
    role: str
    welcome: NotRequired[str]
    actions: list[Tool]
    behaviour: NotRequired[Json]
    decider: NotRequired[Json]


class Joining(TypedDict, total=False):
    name: str
    profile: Json
    takeOver: bool | int


class Act(TypedDict, total=False):
    """One with no action passes."""

    actor: str
    action: str
    input: Json


class Outcome(TypedDict):
    status: Literal["done", "started", "held", "refused"]
    id: NotRequired[Json]
    result: NotRequired[Any]
    hold: NotRequired[str]
    step: NotRequired[str]
    rule: NotRequired[str]
    reason: NotRequired[str]
    details: NotRequired[Json]
    ending: NotRequired[Json]


class TurnResult(TypedDict):
    tick: int
    outcomes: list[Outcome | None]
    observations: NotRequired[dict[str, Json | None]]


class Status(TypedDict):
    world: str
    description: NotRequired[str]
    tick: int
    time: str
    pace: Literal["lockstep", "real-time", "on-demand"]
    ticksPerSecond: float
    paused: bool
    ended: bool
    grid: NotRequired[dict[str, int]]
