"""Give a judgement its reason, from worlds that are played out for the purpose."""

from functools import lru_cache

from msgspec.structs import replace

from arena.analysis.champion import roll_out
from arena.analysis.evidence import worlds_after
from arena.analysis.explaining import ReasonStyle, Wording
from arena.analysis.habits import is_endgame
from arena.analysis.judge import Judgement, Sample, as_good_within, rolled_out, seed_of
from arena.analysis.play_reasons import Both, play_reason, share_by_pegging
from arena.analysis.race import race_of
from arena.analysis.throw_reasons import ThrowReasons
from referee.cribbage.cards import Move
from referee.cribbage.view import Phase, View

_WORLDS = 200
_WORLDS_FOR_A_HOPE = 600  # since few of them are won


@lru_cache(maxsize=16)
def _chances_after(view: View, move: Move, against_champion: bool) -> Sample:
    found = roll_out(view, [move], _WORLDS, seed_of(view, "reason"), against_champion)
    return Sample(found.chances[0].tolist(), found.distinct)


@lru_cache(maxsize=16)
def _share(view: View, best: Move, against_champion: bool) -> float | None:
    worlds, _ = worlds_after(view, best, best, _WORLDS_FOR_A_HOPE, against_champion)
    return share_by_pegging(view, worlds)


def with_chance(judgement: Judgement) -> Judgement:
    """Check the winning chance by roll-outs too, as its cost is checked, before it is shown."""
    judgement = rolled_out(judgement)
    view = judgement.view
    if view.phase is Phase.THROW and not is_endgame(view):  # where champion sums over all worlds
        return judgement
    chances = _chances_after(view, judgement.best, judgement.against_champion)
    return replace(judgement, best_chance=chances.corrected(judgement.best_chance))


def reason_for(judgement: Judgement, style: ReasonStyle, throws: ThrowReasons | None = None) -> str:
    """Say why a move costs what it does. Any winning chances in the words are the judgement's."""
    view = judgement.view
    best = judgement.best
    move = judgement.move
    race = race_of(view)
    chances = Both(judgement.best_chance, judgement.chance)
    if abs(judgement.cost) < as_good_within(view):
        return Wording(view, race, best, move, style).as_good()
    if judgement.cost < 0:
        return Wording(view, race, best, move, style).better_than_champions(chances)
    if race.they_are_all_but_out:
        race = race._replace(share_by_pegging=_share(view, best, judgement.against_champion))
    if view.phase is Phase.PLAY:
        worlds, is_exact = worlds_after(view, best, move, _WORLDS, judgement.against_champion)
        words = Wording(view, race, best, move, style, is_exact)
        return words.of_play(play_reason(view, worlds), chances)
    words = Wording(view, race, best, move, style)
    reason = (throws or ThrowReasons(view)).reason(race, best, move)
    return words.of_throw(reason) if reason.figures else words.by_chances(chances)


def explained(
    judgement: Judgement, style: ReasonStyle, throws: ThrowReasons | None = None
) -> Judgement:
    """Return a judgement as it is shown: rolled out, and with its reason."""
    judgement = with_chance(judgement)
    return replace(judgement, why=reason_for(judgement, style, throws))
