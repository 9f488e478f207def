import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

EXAMPLE = Path(__file__).parents[2] / "examples/python/gymnasium_env.py"
HoldTheHog = runpy.run_path(str(EXAMPLE))["HoldTheHog"]


class OneOfThem(gymnasium.Env):
    """Gymnasium's checker takes only single environments."""

    def __init__(self):
        self.vector = HoldTheHog(1)
        self.observation_space = self.vector.single_observation_space
        self.action_space = self.vector.single_action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        observations, info = self.vector.reset(seed=seed, options=options)
        return observations[0], info

    def step(self, action):
        observations, rewards, arrived, timed_out, info = self.vector.step(np.array([action]))
        return observations[0], rewards[0], bool(arrived[0]), bool(timed_out[0]), info


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes():
    check_env(OneOfThem(), skip_render_check=True)


def mean_length(action):
    env, lengths = RecordEpisodeStatistics(HoldTheHog(32)), []
    env.reset(seed=1)
    for _ in range(300):
        observations, _, _, _, info = env.step(np.full(32, action))
        assert observations in env.observation_space
        if "episode" in info:
            lengths += info["episode"]["l"][info["_episode"]].tolist()
    assert len(lengths) >= 64
    return np.mean(lengths)


def test_episodes_end_and_restart_and_the_spells_work():
    assert mean_length(0) < mean_length(1) < mean_length(2)


def started(envs=3):
    env = HoldTheHog(envs)
    env.reset(seed=1)
    return env


def test_a_reset_mask_restarts_only_its_episodes():
    env, twin = RecordEpisodeStatistics(HoldTheHog(3)), started()
    env.reset(seed=1)
    for _ in range(4):
        before = env.step([0, 0, 0])[0]
        twin.step([0, 0, 0])
    after, _ = env.reset(options={"reset_mask": np.array([False, True, False])})
    assert (after == before).all(axis=1).tolist() == [True, False, True]
    assert env.episode_lengths.tolist() == [4, 0, 4]
    assert (env.step([0, 0, 0])[0][::2] == twin.step([0, 0, 0])[0][::2]).all()


@pytest.mark.parametrize("of_the_ended", [True, False])
def test_an_ended_episode_restarts_once_whatever_is_reset(of_the_ended):
    env, ended = started(), np.zeros(3, np.bool_)
    while not ended.any():
        ended = env.step([0, 2, 2])[2]
    assert ended.tolist() == [True, False, False]
    env.reset(options={"reset_mask": ended == of_the_ended})
    assert env.step([0, 0, 0])[1].tolist() == [of_the_ended, 1, 1]


@pytest.mark.parametrize("form", [list, tuple, np.uint8])
def test_actions_of_any_form_are_applied_as_they_are_charged(form):
    observations, rewards, *_ = started().step(form([0, 1, 2]))
    assert (observations == started().step(np.arange(3))[0]).all()
    assert (observations == started().step([0, 0, 0])[0]).all(axis=1).tolist() == [1, 0, 0]
    assert rewards.tolist() == [1, 0.6, -0.5]


@pytest.mark.parametrize(
    "actions", [[0, 1, -1], [0, 1, 3], [1], 1, [[1], [1], [1]], [1.0] * 3, [True] * 3]
)
def test_bad_actions_change_nothing(actions):
    env = started()
    with pytest.raises(InvalidAction):
        env.step(actions)
    assert (env.step([0, 0, 0])[0] == started().step([0, 0, 0])[0]).all()


@pytest.mark.parametrize("mask", [[0, 1, 1], [True], None])
def test_a_bad_mask_is_refused(mask):
    with pytest.raises(ValueError, match="3 booleans"):
        started().reset(options={"reset_mask": mask})


def test_nothing_runs_before_a_whole_reset():
    with pytest.raises(ResetNeeded):
        HoldTheHog(2).step([0, 0])
    with pytest.raises(ResetNeeded):
        HoldTheHog(2).reset(options={"reset_mask": np.array([True, False])})


def test_it_is_short():
    assert len(EXAMPLE.read_text().splitlines()) < 100
