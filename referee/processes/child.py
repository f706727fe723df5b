"""A program on three pipes, together with everything that it goes on to start."""

import sys
from typing import Protocol


class Child(Protocol):
    """Only the async methods wait. A read gives None if nothing has come, and b"" at the end."""

    pid: int

    def status(self) -> int | None: ...

    def pids(self) -> set[int]: ...

    def write(self, data: bytes | memoryview) -> int:
        """Return how many bytes were taken. If it no longer reads, all are."""

    def read_output(self, milliseconds: int = 0) -> bytes | None:
        """Read its standard output, holding up the whole thread for at most so long."""

    def read_errors(self) -> bytes | None: ...

    async def wait_for_output(self) -> None: ...

    async def wait_for_errors(self) -> None: ...

    async def wait_for_room(self) -> None: ...

    def end_input(self) -> None: ...

    def kill(self) -> None:
        """End the whole tree and reap the child. The pipes stay open, to be read to the end."""

    def close_pipes(self) -> None: ...


if sys.platform == "win32":
    from referee.processes.windows_child import WindowsChild as _Own
else:
    from referee.processes.posix_child import PosixChild as _Own

start_child = _Own
