"""Say in sentences what a run, a duel, a sweep or a tuning has found."""

from collections.abc import Iterator, Mapping

from msgspec.structs import astuple

from arena.stats.duel import Duel
from arena.stats.standings import Standings
from arena.stats.sweep import rivals_of_best
from arena.stats.tuning import Tuning
from arena.ui.wording.figures import percent
from referee.formats.text import plural, printable
from referee.processes.system import command_line


def command(*words: object) -> str:
    """Return an `arena` command line, ready to paste."""
    return printable(command_line("arena", *words))


def verdict_sentence(duel: Duel) -> str:
    row = next(row for row in duel.standings if row.bot == duel.new)
    low, high = map(percent, row.win_rate_ci)
    forfeits = sum(fault.games for fault in duel.faults)
    caveat = f", but {plural(forfeits, 'game')} went by forfeit" if forfeits else ""
    won = f"{percent(row.win_rate)} of {duel.games:,} games"
    who = "it" if duel.verdict != "undecided" else duel.new
    return f"{duel.headline}: {who} won {won} ({low} to {high}){caveat}."


def parts_sentence(duel: Duel) -> str:
    """Say in which parts of the game the new bot gains or loses, where the games show that."""
    gains = duel.gain_by_part
    if not gains:
        return ""
    whole = sum(gains.values())
    figures = []
    clear = []
    for part, gain in gains.items():
        low, high = duel.gain_by_part_ci[part]
        figures.append(f"{100 * gain:+z.1f} ±{50 * (high - low):.1f} in the {part}")
        if low * whole > 0 and high * whole > 0:
            clear.append(f"the {part}")
    change = "gain" if whole > 0 else "loss"
    where = f"Its {change} lies in {' and '.join(clear)}. " if clear else ""
    return f"{where}Points of win rate: {', '.join(figures)}."


def gain_sentence(duel: Duel) -> str:
    if not (gain := duel.gain_per_deal):
        return ""
    errors = ["", "", ""]
    if duel.gain_per_deal_ci:
        errors = [f" ±{(high - low) / 2:.2f}" for low, high in astuple(duel.gain_per_deal_ci)]
    return (
        f"Points a deal: {gain.play:+z.2f}{errors[0]} in play,"
        f" {gain.hand:+z.2f}{errors[1]} in hand, {gain.crib:+z.2f}{errors[2]} in the crib."
    )


def sweep_sentence(standings: Standings) -> str:
    if standings.games_left:
        return "These figures are of the games so far, and the best may be any candidate."
    best = standings.sweep[0]
    rivals = len(rivals_of_best(standings.sweep))
    candidates = {gap.bot for gap in standings.sweep}
    against = ", ".join(row.bot for row in standings.standings if row.bot not in candidates)
    lead = " Its lead over every other candidate is beyond chance." if len(candidates) > 1 else ""
    caveat = f" The games do not tell it from {rivals} of the other {len(candidates) - 1}."
    return f"{best.bot} won {percent(best.win_rate)} against {against}.{caveat if rivals else lead}"


def as_variables(values: Mapping[str, float]) -> str:
    return " ".join(
        f"{name}={value:g}"
        if isinstance(value, float) and value.is_integer()
        else f"{name}={value}"
        for name, value in values.items()
    )


def _games_needed(games: int, least_gain: float) -> str:
    """Say what a smaller gain would take to show. Half the width takes four times the games."""
    goal = min(least_gain / 2, 1)
    needed = int(float(f"{games * (least_gain / goal) ** 2:.2g}"))
    return (
        f"Keep your own settings. These games could show no gain of under {least_gain:.1f} points."
        f" To show one of {goal:.1f} takes about {needed:,} games."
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
        if not (tuning.found_a_gain or tuning.is_worse):
            yield _games_needed(tuning.games, (high - low) / 2)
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
    """Return the lines of a `bot.yaml` for the result, if it is a gain."""
    if not tuning.found_a_gain:
        return []
    return ["env:", *(f"  {name}: {value}" for name, value in tuning.best.items())]
