"""This module describes and prints a tuning's result."""

from collections.abc import Iterator, Mapping

from arena.stats.tuning import Tuning
from arena.ui.terminal.printing import plural, say
from arena.ui.terminal.standings import print_faults, print_warnings
from arena.ui.terminal.tables import print_table


def as_variables(values: Mapping[str, float]) -> str:
    return " ".join(
        f"{name}={value:g}"
        if isinstance(value, float) and value.is_integer()
        else f"{name}={value}"
        for name, value in values.items()
    )


def tuning_findings(tuning: Tuning) -> Iterator[str]:
    yield f"It tunes {tuning.bot}, whose candidates play {tuning.opponent}."
    if tuning.gain is not None and tuning.gain_ci:
        low, high = (100 * end for end in tuning.gain_ci)
        start = as_variables(tuning.start) if tuning.start else "the bot as it was"
        yield (
            f"On fresh cards, the tuned settings won {0.5 + tuning.gain:.1%} of"
            f" {plural(tuning.matches[0].games, 'game')} against {start}. That is"
            f" {100 * tuning.gain:+.1f} points, with a 95% interval from {low:+.1f} to {high:+.1f}."
        )
    if tuning.no_effect:
        names = ", ".join(tuning.no_effect)
        yield f"These made no difference that the games show, so their values say little: {names}."
    if tuning.at_bound and not tuning.is_worse:
        names = ", ".join(tuning.at_bound)
        yield f"These ended at a bound, so a wider range may do better: {names}."
    if failed := tuning.failures:
        yield (
            f"{plural(len(failed), 'candidate')} forfeited games, which count as lost. The first"
            f" was {as_variables(failed[0].values)}: {failed[0].failure}"
        )


def how_to_enter(tuning: Tuning) -> list[str]:
    """Return the lines of a `bot.yaml` for the result, unless it is unfinished or worse."""
    if tuning.gain is None or tuning.is_worse:
        return []
    return ["env:", *(f"  {name}: {value}" for name, value in tuning.best.items())]


def print_tuning(tuning: Tuning) -> None:
    print(f"{plural(tuning.games, 'game')} in {plural(len(tuning.generations), 'generation')}\n")
    print_warnings(tuning.warnings)
    if not tuning.best:
        return
    print_table(
        "",
        ["Setting", "Range", "So far" if tuning.gain is None else "Tuned"],
        ([s.name, f"{s.low:g} to {s.high:g}", str(tuning.best[s.name])] for s in tuning.settings),
        words=(0,),
    )
    for sentence in tuning_findings(tuning):
        say(sentence)
    print()
    print_faults(tuning)
    if lines := how_to_enter(tuning):
        purpose = "enter the result" if tuning.found_a_gain else "try these values all the same"
        say(f"To {purpose}, put this in its bot.yaml or in its entry:")
        print(*lines, sep="\n")
