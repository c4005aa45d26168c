"""games_with_icepool.py risk|land: prints the attacker's exact chance, from icepool.

Risk is 100 armies against 100. On land, 8 infantry and 8 tanks attack 20 infantry.
"""

import sys
from functools import cache
from typing import Any

import icepool
from icepool import Die, d6

ARMIES = 100
ATTACK, DEFENSE = (1,) * 8 + (3,) * 8, (2,) * 20


@cache
def pairs_won(red_dice: int, blue_dice: int) -> Any:
    pairs = min(red_dice, blue_dice)
    red, blue = (d6.pool(dice).highest(pairs) for dice in (red_dice, blue_dice))
    return red.sort_pair(">", blue).size()


def risk_round(red: int, blue: int) -> Any:
    if min(red, blue) == 0:
        return red, blue
    pairs = min(red, blue, 2)
    won = pairs_won(min(red, 3), min(blue, 2))
    return won.map(lambda count: (red - pairs + count, blue - count))


@cache
def hits(ratings: tuple[int, ...]) -> Any:
    total: Any = Die([0])
    for rating in ratings:
        total += d6 <= rating
    return total


def land_round(red: int, blue: int) -> Any:
    """Each side is the number of its units that are left: the last ones listed."""
    if min(red, blue) == 0:
        return red, blue

    def after(by_red: int, by_blue: int) -> Any:
        left = max(0, red - by_blue), max(0, blue - by_red)
        return icepool.Reroll if left == (red, blue) else left

    return icepool.map(after, hits(ATTACK[-red:]), hits(DEFENSE[-blue:]))


if __name__ == "__main__":
    is_risk = sys.argv[1] == "risk"
    start = (ARMIES, ARMIES) if is_risk else (len(ATTACK), len(DEFENSE))
    battle: Any = Die([start])
    end = battle.map(risk_round if is_risk else land_round, repeat=sum(start))
    print(float(1 - end.marginals[0].probability(0)))
