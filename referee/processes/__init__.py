"""This package runs bots as processes under trio, with pipes, clocks, limits and a sandbox."""

from referee.processes.batch_times import BLOCK_BYTES, BlockTooLarge
from referee.processes.diagnosis import problem_of_error
from referee.processes.launch import build
from referee.processes.limits import problem_of_limit
from referee.processes.lineup import Lineup
from referee.processes.preparing import ONE_COPY_ONLY, cannot_play, prepare, start_bot, start_once
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart, find_program, how_to_install
from referee.processes.sandbox import lacking_sandbox, sandbox_fault
from referee.processes.system import MACHINE_ERRORS, remove_folder, try_lock, usable_cores

__all__ = [
    "BLOCK_BYTES",
    "MACHINE_ERRORS",
    "ONE_COPY_ONLY",
    "BlockTooLarge",
    "BotProcess",
    "CannotStart",
    "Lineup",
    "build",
    "cannot_play",
    "find_program",
    "how_to_install",
    "lacking_sandbox",
    "prepare",
    "problem_of_error",
    "problem_of_limit",
    "remove_folder",
    "sandbox_fault",
    "start_bot",
    "start_once",
    "try_lock",
    "usable_cores",
]
