"""The PettingZoo environment, in which every seat is an agent."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, SupportsIndex

import gymnasium
import numpy as np
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from bots.encoding import ACTIONS, Observation, decode, encode
from bots.env.task import Task, as_words, checked_mode, key_for, observation_space
from referee.cribbage.deck import Deck
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules


class Cribbage(AECEnv):  # type: ignore[misc]
    metadata: ClassVar = {
        "name": "cribbage_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }
    game: Game

    def __init__(self, task: Task, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(task.rules.players)]
        self.observation_spaces = {agent: observation_space() for agent in self.possible_agents}
        self.action_spaces = {
            agent: gymnasium.spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents
        }
        self._task = task
        self._key = key_for(None)
        self._episodes = 0

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        task = self._task.with_options(options)
        if seed is not None:
            self._key = key_for(seed)
            self._episodes = 0
        self._episodes += 1
        deck = Deck(task.rules, self._key, self._episodes)
        self.game = Game(task.rules, scores=task.start, dealer=task.dealer, deck=deck)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._take_stock()

    def observe(self, agent: str) -> Observation:
        return encode(self.game.view(self.possible_agents.index(agent)))

    def step(self, action: SupportsIndex) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        game = self.game
        before = np.array(self.game.scores)
        game.apply(decode(game.view(game.turn), action))
        while len(game.legal) == 1:  # as in the arena, a lone legal card is played without asking
            game.apply(game.legal)
        self._cumulative_rewards[self.agent_selection] = 0.0
        for seat, agent in enumerate(self.agents):
            self.rewards[agent] = float(self._task.rewards(seat, before, np.array(game.scores)))
        self._accumulate_rewards()
        self._take_stock()

    def _take_stock(self) -> None:
        self.agent_selection = self.possible_agents[self.game.turn]
        self.terminations = dict.fromkeys(self.agents, self._task.is_over(self.game))
        self.infos = {agent: {"scores": self.game.scores} for agent in self.agents}

    def render(self) -> str | None:
        """Return what the seat on turn sees, in the mode `ansi`. `game` is the whole position."""
        return as_words(self.game.view(self.game.turn)) if self.render_mode else None

    def close(self) -> None:
        """Do nothing, since it holds nothing to release."""


def env(
    players: int = 2,
    *,
    target: int = 121,
    reward: str = "win",
    episode: str = "game",
    scores: Sequence[int] | None = None,
    dealer: int | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """Make the environment. Its agents are `player_0` and so on, by seat."""
    task = Task(Rules(players, target), reward, episode, scores, dealer)
    return OrderEnforcingWrapper(Cribbage(task, render_mode))
