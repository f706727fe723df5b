"""Let a person count their own shows, and say what they missed."""

from collections.abc import Sequence

from msgspec import structs

from arena.narration.narrator import Step
from referee.formats.text import plural

NOTHING = 19  # no hand scores it, so that is what players call a hand of no points


def with_points_hidden(show: Step, before: Step, words: str) -> Step:
    """Return a show with nothing that would give its points away. The pegs stay where they were."""
    pegs = {"scores": before.scores, "behind": before.behind, "hops": before.hops}
    return structs.replace(show, text=words, points=0, combinations=[], **pegs)


def judge_count(show: Step, claimed: int) -> str:
    missed = show.points - claimed
    if not missed:
        return f"Right: it is {claimed}."
    if missed < 0:
        return f"You counted {claimed}, which is {-missed} too many."
    names = dict.fromkeys(each.name for each in show.combinations if each.points == missed)
    likely = " or ".join(name.replace("fifteen", "a fifteen") for name in names)
    hint = f", perhaps {likely}" if likely else ""
    return f"You counted {claimed}, and missed {missed}{hint}. You peg all {show.points}."


def counting_summary(steps: Sequence[Step], claims: dict[int, int]) -> str:
    """Sum up a game's counts, which `claims` holds by step. Return "" if there were none."""
    errors = [steps[place].points - claimed for place, claimed in claims.items()]
    missed = sum(error for error in errors if error > 0)
    right = f"you were right in {errors.count(0)} of {plural(len(errors), 'show')}"
    return f"Counting: {right}, and missed {plural(missed, 'point')}." if errors else ""
