import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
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


def test_it_is_short():
    assert len(EXAMPLE.read_text().splitlines()) < 100
