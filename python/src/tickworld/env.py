"""Any world that uses `learning()`, as a PettingZoo environment."""

import operator
import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, Self, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo.utils.env import ParallelEnv

from ._command import Command, StrPath
from ._layout import Arrays, Layout
from ._picture import picture
from ._venue import OwnVenue, Venue
from .client import Client
from .errors import GatewayError, UnsuitableWorld
from .protocol import Act, Joining, Json, TurnResult

__all__ = ["WorldEnv"]

RENDER_MODES = ["ansi", "human"]
# The seeds that are drawn for episodes which are given none.
SEEDS = 2**48

Step = tuple[dict[str, Arrays], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]


def _names(agents: int | Sequence[str]) -> list[str]:
    if isinstance(agents, SupportsIndex):
        names = [f"agent_{number}" for number in range(agents)]
    else:
        names = [agents] if isinstance(agents, str) else list(agents)
    if not names or len(set(names)) < len(names):
        raise ValueError(f"agents is {agents!r}; expected a count of 1 or more, or a list of different names")
    return names


class WorldEnv(ParallelEnv[str, Arrays, SupportsIndex]):
    """A step is one tick, and one round trip however many agents there are.

    `world` is a built-in name, a file or a folder, for which the environment runs a server until it is closed. Or it
    is the URL of a server, with its `token`, and with its `operator_token` if the environment may reset it.
    `agents` is a count, or names. An episode is truncated after `max_cycles` steps.
    """

    def __init__(
        self,
        world: StrPath,
        agents: int | Sequence[str] = 1,
        *,
        params: Mapping[str, Any] | None = None,
        profile: Json | None = None,
        max_cycles: int | None = 500,
        render_mode: Literal["ansi", "human"] | None = None,
        token: str | None = None,
        operator_token: str | None = None,
        command: Command | None = None,
        flags: Sequence[str] = (),
        timeout: float = 60,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode is {render_mode!r}; expected 'ansi', 'human' or None")
        self.possible_agents = _names(agents)
        self.agents = []
        self.max_cycles = max_cycles
        self.render_mode = render_mode
        self._params = dict(params or {})
        self._joiners: list[Joining] = [{"name": name, "profile": profile or {}} for name in self.possible_agents]
        self._seeds = np.random.default_rng()
        self._recording = False
        self._steps = 0
        self._seen: dict[str, Json] = {}
        self._seated: list[str] = []
        self._start: partial[OwnVenue] | None = None
        self._venue: Venue
        if "://" in os.fspath(world):
            if token is None:
                raise ValueError("a URL needs the `token` that its server printed")
            if params and not operator_token:
                raise ValueError("params need `operator_token`, since they reset the world")
            self._venue = Venue(os.fspath(world), token, operator_token, timeout)
        else:
            self._start = partial(OwnVenue, world, flags=flags, command=command, timeout=timeout)
            self._venue = self._start(self._params)
        try:
            # Only an agent can see what a world offers, and spaces are asked for before any reset.
            self._venue.begin(self._joiners, 0, self._params)
            self._layout = self._survey()
        except BaseException:
            self.close()
            raise
        self._untouched = True
        self.metadata = {"name": self._layout.world, "render_modes": RENDER_MODES, "is_parallelizable": True}
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._layout.observation_space())
        # One each, since a space has a random state.
        self.action_spaces = {agent: spaces.Discrete(len(self._layout.labels)) for agent in self.possible_agents}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each action number means. 0 is always `pass`."""
        return self._layout.labels

    @property
    def channel_names(self) -> tuple[str, ...]:
        """What each index of a window's last axis means."""
        return self._layout.channels

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self._layout.features

    @property
    def client(self) -> Client:
        """The session that drives the agents. Recording an episode replaces it."""
        return self._venue.client

    def observation_space(self, agent: str) -> spaces.Space[Arrays]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[SupportsIndex]:
        return self.action_spaces[agent]

    def inspect(self) -> Json:
        """The world's tick, hash, metrics and actors, which no agent is told."""
        if not self._venue.operator:
            raise ValueError("inspecting a world needs `operator_token`")
        return self._venue.operator.inspect()

    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[dict[str, Arrays], dict[str, Json]]:
        """The seed also decides later episodes that have none. `options` may hold this one's `params` and `record`."""
        params, record = (options or {}).get("params") or {}, (options or {}).get("record")
        if not self._venue.operator and (seed is not None or params):
            raise ValueError("a seed or params need `operator_token`, since they reset the world")
        if record and not self._start:
            raise ValueError("only an environment with a server of its own can record")
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.agents = []
        if self._venue.operator or not self._untouched:
            self._begin(int(self._seeds.integers(SEEDS)) if seed is None else seed, self._params | params, record)
        if self._survey() != self._layout:
            raise UnsuitableWorld(f"this episode of {self._layout.world} has other spaces; make another environment")
        self._untouched = False
        self._steps = 0
        self._seated = list(self.possible_agents)
        seen = self.client.observe_all(self._seated, only=self._layout.parts)
        self._seen = dict(zip(self._seated, seen, strict=True))
        self.agents = list(self.possible_agents)
        if self.render_mode == "human":
            self.render()
        return dict(zip(self.agents, self._layout.arrays(seen), strict=True)), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, SupportsIndex]) -> Step:
        """An agent with no action passes. If the world refuses one, its info says why, as `refused`."""
        if not self._seen:
            raise RuntimeError("call reset() before step()")
        playing = self.agents
        if not playing:
            return {}, {}, {}, {}, {}
        turn = self._take_turn(self._acts(actions))
        observed = turn.get("observations", {})
        infos: dict[str, Json] = {agent: {} for agent in playing}
        for agent, outcome in zip(self._seated, turn["outcomes"], strict=False):
            if outcome and outcome["status"] in ("refused", "held"):
                infos[agent][outcome["status"]] = outcome["reason"]
        if unseen := [agent for agent, view in observed.items() if view is None]:
            self._check_gone(unseen[0])
        self._seated = [agent for agent in self._seated if observed.get(agent) is not None]
        # One who has gone from the world keeps its last view.
        seen = [observed.get(agent) or {**self._seen[agent], "allowed": [], "over": True} for agent in playing]
        observations = dict(zip(playing, self._layout.arrays(seen), strict=True))
        latest = dict(zip(playing, seen, strict=True))
        rewards = {agent: float(now["score"] - self._seen[agent]["score"]) for agent, now in latest.items()}
        terminations = {agent: bool(now["over"]) for agent, now in latest.items()}
        self._seen |= latest
        self._steps += 1
        out_of_time = self.max_cycles is not None and self._steps >= self.max_cycles
        truncations = {agent: out_of_time and not terminations[agent] for agent in playing}
        self.agents = [] if out_of_time else [agent for agent in playing if not terminations[agent]]
        if self.render_mode == "human":
            self.render()
        return observations, rewards, terminations, truncations, infos

    def render(self) -> str | None:
        """The first few agents' views, as text: printed in the mode `human`, and otherwise returned."""
        if not self._seen:
            raise RuntimeError("call reset() before render()")
        text = picture(f"{self._layout.world}, step {self._steps}", self._seen)
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        self._venue.close()

    def _begin(self, seed: int, params: Json, record: StrPath | None) -> None:
        # A recording is of one run, so that episode has a server to itself.
        if not self._start or not (record or self._recording):
            self._venue.begin(self._joiners, seed, params)
            return
        if record:
            venue = self._start(params, seed=seed, players=len(self._joiners), record=record)
        else:
            venue = self._start(self._params)
        self._venue.close()
        self._venue, self._recording = venue, bool(record)
        if record:
            venue.join(self._joiners)
        else:
            venue.begin(self._joiners, seed, params)

    def _survey(self) -> Layout:
        world = self.client.status()["world"]
        try:
            return Layout.of(world, self.client.observe(self.possible_agents[0]))
        except GatewayError as error:
            if error.code != "refused":
                raise
            raise UnsuitableWorld(f"agents cannot observe {world}: {error.message}") from None

    def _acts(self, actions: Mapping[str, SupportsIndex]) -> list[Act]:
        """Those whose episode is over pass, since in lockstep a tick waits for everyone."""
        if not isinstance(actions, Mapping):
            raise TypeError(f"step() takes an action for each agent, as in {{{self.agents[0]!r}: 1}}")
        if strangers := actions.keys() - self._seen.keys():
            raise ValueError(f"there is no agent {min(strangers, key=str)!r}; the first is {self.possible_agents[0]!r}")
        choices = self._layout.acts
        numbers: dict[str, int] = {}
        for agent in self.agents:
            action = actions.get(agent, 0)
            try:
                number = numbers[agent] = operator.index(action)
            except TypeError:
                raise TypeError(f"the action of {agent} is {action!r}; expected an index of action_names") from None
            if not 0 <= number < len(choices):
                raise ValueError(f"the action of {agent} is {number}; expected 0 to {len(choices) - 1}")
        return [{**choices[numbers.get(agent, 0)], "actor": agent} for agent in self._seated]

    def _check_gone(self, agent: str) -> None:
        """A fault in the world's `score` also gives no observation, and must not pass for a death."""
        try:
            self.client.observe(agent, only=self._layout.parts)
        except GatewayError as error:
            if error.code != "no-agent":
                raise UnsuitableWorld(f"{agent} can no longer observe {self._layout.world}: {error.message}") from None

    def _take_turn(self, acts: list[Act]) -> TurnResult:
        """Once the world has stopped, nobody has an observation, which ends every agent's episode."""
        try:
            return self.client.turn(acts, observe={"only": self._layout.parts})
        except GatewayError as error:
            if error.code != "ended":
                raise
            # This raises in its turn if the world has failed, which is no ending to learn from.
            self.client.describe(self._seated[0])
            return {"tick": self.client.status()["tick"], "outcomes": []}
