import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from tickworld import GatewayError, UnsuitableWorld
from tickworld._command import find_command
from tickworld.env import WorldEnv

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


@pytest.fixture(params=["snake", "forage"])
def env(request):
    env = request.getfixturevalue(request.param)
    env.max_cycles = 60
    return env


@pytest.fixture(scope="module")
def dial():
    with WorldEnv(Path(__file__).parent / "worlds" / "dial.ts", ["a", "b"]) as env:
        yield env


def at_random(env, seen, random):
    return random.choice(np.flatnonzero(seen["action_mask"]))


def greedy(env, seen, random):
    """The allowed step to a clear cell that ends nearest to food."""
    window, centre = seen["window"], len(seen["window"]) // 2
    food = np.argwhere(window[:, :, env.channel_names.index("food")]) - centre
    obstacles = [index for index, name in enumerate(env.channel_names) if name not in ("empty", "food", "regrowing")]

    def cost(action):
        dx, dy = STEPS[env.action_names[action].split()[1]]
        if window[centre + dy, centre + dx, obstacles].any():
            return np.inf
        return np.abs(food - (dy, dx)).sum(axis=1).min(initial=99) + random.random()

    return min(np.flatnonzero(seen["action_mask"])[1:], key=cost, default=0)


def play(env, policy, seed, options=None):
    """Gives each step's results."""
    random = np.random.default_rng(seed)
    seen, _infos = env.reset(seed=seed, options=options)
    steps = []
    while env.agents:
        steps.append(env.step({agent: policy(env, seen[agent], random) for agent in env.agents}))
        seen = steps[-1][0]
    return steps


def total(steps):
    return sum(sum(rewards.values()) for _seen, rewards, *_rest in steps)


def test_it_passes_the_parallel_api_test(env):
    parallel_api_test(env, num_cycles=60)


@pytest.mark.parametrize(("world", "params"), [("snake", {}), ("forage", {"bots": 20, "size": 16})])
def test_it_passes_the_parallel_seed_test(world, params):
    parallel_seed_test(lambda: WorldEnv(world, 3, params=params), num_cycles=10)


def test_every_observation_is_in_its_space_and_each_cell_is_of_one_kind(env):
    for seen, *_rest in play(env, at_random, 1):
        for agent, arrays in seen.items():
            assert env.observation_space(agent).contains(arrays)
            assert (arrays["window"].sum(axis=2) == 1).all()


def test_an_action_is_refused_exactly_when_it_is_masked(env):
    random = np.random.default_rng(2)
    masked = []
    for seed in range(3):
        seen, _infos = env.reset(seed=seed)
        while env.agents:
            actions = {agent: random.integers(len(env.action_names)) for agent in env.agents}
            expected = {agent: not seen[agent]["action_mask"][action] for agent, action in actions.items()}
            seen, _rewards, _terminations, _truncations, infos = env.step(actions)
            assert {agent: "refused" in info for agent, info in infos.items()} == expected
            masked += expected.values()
    assert 0 < sum(masked) < len(masked)


@pytest.mark.parametrize("policy", [at_random, greedy])
def test_rewards_add_up_to_the_metrics(env, policy):
    earned = total(play(env, policy, 3))
    metrics = env.inspect()["metrics"]
    assert earned == metrics["eaten"] - metrics.get("deaths", 0)
    assert earned != 0


def test_a_greedy_policy_beats_a_random_one(env):
    assert total(play(env, greedy, 4)) > 1.5 * max(total(play(env, at_random, 4)), 5)


def test_a_seed_decides_its_episode_and_the_later_ones(env):
    def hashes(seed):
        return [(env.reset(seed=given), env.inspect()["hash"])[1] for given in (seed, None, None)]

    first = hashes(2**70)
    assert hashes(2**70) == first
    assert len({*first, *hashes(2**70 + 1)}) == 6


def test_a_snake_that_goes_straight_on_is_terminated_and_a_forager_is_truncated(snake, forage):
    snake.max_cycles, forage.max_cycles = 60, 3
    ends = {}
    for _seen, rewards, terminations, truncations, _infos in play(snake, lambda *_: 0, 5):
        assert not any(truncations.values())
        ends |= {agent: rewards[agent] for agent in terminations if terminations[agent]}
    assert ends == dict.fromkeys(snake.possible_agents, -1)
    steps = play(forage, at_random, 5)
    assert [(any(step[2].values()), all(step[3].values())) for step in steps] == [(False, False)] * 2 + [(False, True)]
    assert forage.step({}) == ({}, {}, {}, {}, {})


def test_a_recorded_episode_replays_and_is_the_episode_that_was_not_recorded(snake, tmp_path):
    snake.max_cycles = 30
    run = tmp_path / "an episode.run"
    recorded = play(snake, greedy, 6, {"record": run})
    end = snake.inspect()
    assert data_equivalence(play(snake, greedy, 6), recorded)
    assert snake.inspect()["hash"] == end["hash"]
    replay = json.loads(subprocess.check_output([*find_command(), "replay", run, "--json"]))
    assert (replay["verified"], replay["ticks"], replay["hash"]) == (True, end["tick"], end["hash"])


def test_a_step_of_a_thousand_agents_is_one_message_each_way():
    with WorldEnv("forage", 1000, params={"bots": 0}) as env:
        env.reset(seed=1)
        tick, (sent, received) = env.inspect()["tick"], env.client.traffic
        for action in (1, 2, 3):
            seen, *_rest = env.step(dict.fromkeys(env.agents, action))
        assert env.client.traffic == (sent + 3, received + 3)
        assert env.inspect()["tick"] == tick + 3
        assert len(seen) == 1000


def test_render_draws_the_views_as_text(snake):
    snake.reset(seed=1)
    lines = snake.render().splitlines()
    assert lines[0] == "snake, step 0"
    assert lines[1].split() == ["agent_0:", "0", "agent_1:", "0", "agent_2:", "0"]
    assert lines[2 + 7].count("@") == 3


def test_bad_actions_and_parameters_cost_nothing(snake):
    snake.reset(seed=1)
    before = snake.inspect()["hash"]
    with pytest.raises(ValueError, match="agent_0 is -1; expected 0 to 4"):
        snake.step({"agent_0": -1})
    with pytest.raises(ValueError, match="there is no agent 'nobody'"):
        snake.step({"nobody": 1})
    with pytest.raises(TypeError, match=r"agent_0 is 1\.5; expected an index of action_names"):
        snake.step({"agent_0": 1.5})
    with pytest.raises(TypeError, match="an action for each agent"):
        snake.step([1, 1, 1])
    with pytest.raises(GatewayError, match="size"):
        snake.reset(options={"params": {"size": -1}})
    assert snake.inspect()["hash"] == before
    with pytest.raises(UnsuitableWorld, match="other spaces"):
        snake.reset(options={"params": {"radius": 2}})


def test_the_spaces_of_a_users_world_come_from_its_schemas(dial):
    assert dial.action_names == ("pass", *(f"dial amount={n} up={up}" for n in (1, 2) for up in ("false", "true")))
    assert (set(dial.observation_space("a")), dial.feature_names) == ({"action_mask", "features"}, ("tick",))
    dial.reset()
    seen, rewards, *_rest = dial.step({"a": 1, "b": 4})
    assert (rewards, list(seen["a"]["features"])) == ({"a": -1, "b": 2}, [2])


def test_a_world_that_stops_terminates_everyone_and_loses_no_reward(dial):
    steps = play(dial, lambda *_: 2, 1, {"params": {"fate": "stop"}})
    assert (total(steps), steps[-1][2]) == (4, {"a": True, "b": True})


def test_an_agent_that_is_removed_is_terminated_and_the_rest_go_on(dial):
    dial.reset(options={"params": {"fate": "vanish"}})
    ends = [dial.step({})[2] for _ in range(3)]
    assert ends == [{"a": False, "b": False}, {"a": True, "b": False}, {"b": False}]


def test_a_fault_in_the_score_is_an_error_and_no_ending(dial):
    with pytest.raises(UnsuitableWorld, match="the score is broken"):
        play(dial, at_random, 1, {"params": {"fate": "bad-score"}})


def test_a_world_that_fails_is_an_error_and_no_ending():
    world = Path(__file__).parent / "worlds" / "dial.ts"
    with WorldEnv(world, params={"fate": "crash"}) as env, pytest.raises((GatewayError, ConnectionError)):
        play(env, at_random, 1)


def test_a_world_that_does_not_suit_is_told_what_it_lacks():
    with pytest.raises(UnsuitableWorld, match=r"chat lack .*a reward \(`score`\).*learning\("):
        WorldEnv("chat")
    with pytest.raises(GatewayError, match="no law"):
        WorldEnv("schelling", params={"agents": 10})


def test_it_attaches_to_a_server_and_resets_it_with_the_operators_token(server):
    with WorldEnv(server.url, 2, token=server.token, operator_token=server.operator_token, max_cycles=5) as env:
        assert data_equivalence(play(env, at_random, 1), play(env, at_random, 1))


def test_without_the_operators_token_an_episode_joins_the_world_as_it_is(server, operator):
    with WorldEnv(server.url, 2, token=server.token, max_cycles=5) as env:
        with pytest.raises(ValueError, match="operator_token"):
            env.reset(seed=1)
        for _episode in range(2):
            env.reset()
            while env.agents:
                env.step({})
        state = operator.inspect()
        assert state["tick"] > 10
        assert sorted(actor["name"] for actor in state["actors"]) == ["agent_0", "agent_1"]
