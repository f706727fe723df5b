"""What every match of a run is played under."""

from msgspec import Struct

from referee._rules import Rules


class Terms(Struct, frozen=True):
    rules: Rules = Rules()
    move_time: float = 2.0
    start_time: float = 30.0
    max_faults: int = 10
    tables: int = 256
    hidden: list[str] | None = None  # the paths that the sandbox covers; None for no sandbox

    @property
    def move_ms(self) -> int:
        return round(self.move_time * 1000)
