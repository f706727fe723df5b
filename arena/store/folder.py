"""Open a run's folder, which one arena at a time may hold."""

import contextlib
import time
from itertools import count
from pathlib import Path

from arena.errors import ArenaError, BadInput
from arena.store.plan import Plan, write_plan
from referee.processes.system import lock_folder

RUNS = Path("runs")


class FolderInUse(BadInput):
    """Another arena holds the folder's lock."""


class RunFolder:
    """A folder of logs, locked until it is closed or this process ends."""

    def __init__(self, path: Path, made: list[Path] | None = None) -> None:
        self.path = path
        self._plan_file = path / "run.json"
        self._made = made or []
        try:
            unlock = lock_folder(path)
        except (PermissionError, FileNotFoundError, NotADirectoryError):
            raise
        except OSError as error:
            raise ArenaError(
                f"{path} cannot be locked ({error.strerror}), so two arenas could write to it at"
                " once. Choose a folder on a file system that has locks"
            ) from None
        if not unlock:
            raise FolderInUse(f"{path} is in use: another arena is writing to it")
        self._held = contextlib.ExitStack()
        self._held.callback(unlock)

    def close(self) -> None:
        self._held.close()

    @classmethod
    def create(cls, out: Path | None) -> "RunFolder":
        if out:
            made = [path for path in (out, *out.parents) if not path.exists()]
            if not made and not out.is_dir():
                raise BadInput(f"{out} is a file, and --out needs a folder")
            out.mkdir(parents=True, exist_ok=True)
            folder = cls(out, made)
            if (out / "league.json").exists():
                folder.close()
                raise BadInput(f"{out} holds a league. Choose another --out")
            if any(any(out.glob(name)) for name in ("run.json", "sitting.json", "*.jsonl*")):
                folder.close()
                raise BadInput(
                    f"{out} already holds a run, which is never overwritten."
                    " Choose another --out, or go on with it by `arena resume`"
                )
            return folder
        made = [] if RUNS.exists() else [RUNS]
        name = time.strftime("%Y%m%d-%H%M%S")
        tries = count(2)
        path = RUNS / name
        RUNS.mkdir(exist_ok=True)
        while True:
            try:
                path.mkdir()
                return cls(path, [path, *made])
            except FileExistsError:
                path = RUNS / f"{name}-{next(tries)}"

    @classmethod
    def reopen(cls, path: Path) -> "RunFolder":
        if not (path / "run.json").is_file():
            raise BadInput(f"{path} is not a run's folder: it has no run.json")
        return cls(path)

    def write_plan(self, plan: Plan) -> None:
        plan.home = str(self.path.resolve())
        write_plan(self.path, plan)

    def abandon(self) -> None:
        """Leave no trace of a new run in which nothing was played."""
        with contextlib.suppress(OSError):
            self._plan_file.unlink(missing_ok=True)
            self.close()
            for path in self._made:
                path.rmdir()
