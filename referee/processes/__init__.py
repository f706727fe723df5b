"""Bots as processes, under trio: their pipes and clocks, the sandbox, and cleaning up."""

from referee.processes.launch import build
from referee.processes.lineup import Lineup
from referee.processes.preparing import prepare
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart, find_program
from referee.processes.system import usable_cores

__all__ = [
    "BotProcess",
    "CannotStart",
    "Lineup",
    "build",
    "find_program",
    "prepare",
    "usable_cores",
]
