"""A Gymnasium vector environment on `twinstep.Batch`: keep a Hog Rider from your tower.

The Hog appears somewhere on the far half and runs for your nearer princess tower. Twice a second
you wait, slow it or knock it back. Each step earns 1, less the spell's price, until it arrives.
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

import twinstep

WAIT, SLOW, KNOCK = range(3)
PRICES = np.array([0.0, 0.4, 1.5])
HOG = 10
TICKS_A_STEP = 10
MAX_TICKS = 1200
BOARD = np.array([18_000, 32_000])
ATTACKING = twinstep.MODES.index("attacking")

Array = NDArray[Any]


class HoldTheHog(VectorEnv[Array, ArrayLike, Array]):
    """An observation is the Hog's position as a share of the board, and its facing."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.Box(-1.0, 1.0, (4,), np.float32)
        self.single_action_space = spaces.Discrete(3)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.batch = twinstep.Batch(num_envs, max_units=1)
        self.ended = np.zeros(num_envs, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Starts every episode afresh, or those of `options["reset_mask"]`."""
        # The mask stays in the options, where a wrapper looks for it next.
        mask = np.asarray((options or {}).get("reset_mask", np.ones_like(self.ended)))
        if mask.dtype != np.bool_ or mask.shape != self.ended.shape:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        if not (mask | self.batch.mask[:, 0]).all():
            raise ResetNeeded("the first reset must be of every environment")
        super().reset(seed=seed)
        self.restart(mask)
        self.ended[mask] = False
        return self.observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """An episode that ended in the last step starts again, and its action is ignored."""
        batch, actions = self.batch, np.asarray(actions)
        if not batch.mask.all():
            raise ResetNeeded("call reset before step")
        if actions.dtype.kind not in "iu" or actions not in self.action_space:
            raise InvalidAction(f"actions must be {self.num_envs} integers from 0 to 2")
        batch.buff(actions == SLOW, HOG, percent=-35, ticks=TICKS_A_STEP)
        knocked = actions == KNOCK
        in_front = np.maximum(batch.pos[knocked, 0] - (0, 500), 0)
        batch.knock_back(knocked, HOG, origin=in_front, distance=1000)
        batch.step(TICKS_A_STEP)

        rewards = np.where(self.ended, 0.0, 1.0 - PRICES[actions])
        self.restart(self.ended)
        arrived, timed_out = batch.mode[:, 0] == ATTACKING, batch.ticks >= MAX_TICKS
        self.ended = arrived | timed_out
        return self.observe(), rewards, arrived, timed_out, {}

    def restart(self, worlds: NDArray[np.bool_]) -> None:
        """Clears these worlds, and gives each a new Hog."""
        pos = self.np_random.integers((500, 17_500), (17_500, 24_000), (worlds.sum(), 2))
        princess = np.where(pos[:, :1] < BOARD[0] // 2, 1, 2)
        self.batch.reset(worlds)
        self.batch.add_unit(
            worlds, HOG, side=1, pos=pos, radius=600, speed=120, range=800, mover="jumper"
        )
        self.batch.set_targets(worlds, HOG, princess)

    def observe(self) -> Array:
        """A new array, since the batch updates its own in place."""
        parts = [self.batch.pos[:, 0] / BOARD, self.batch.facing[:, 0] / 256]
        return np.concatenate(parts, axis=1, dtype=np.float32)


if __name__ == "__main__":
    env = HoldTheHog(1024)
    env.reset(seed=1)
    env.action_space.seed(1)
    total = sum(env.step(env.action_space.sample())[1].sum() for _ in range(200))
    print(f"Random play earns {total / (200 * env.num_envs):.2f} a step.")
