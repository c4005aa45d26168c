"""Risk as a Numba `prange` loop, made for it alone."""

import numpy as np
from numba import njit, prange

from tables import Ints, Means

SHARES = 64


@njit(inline="always")
def die() -> int:
    return int(np.random.random() * 6) + 1


@njit(inline="always")
def best_two(dice: int) -> tuple[int, int]:
    """The highest two of one to three dice, with 0 for one that is not rolled."""
    high, low = die(), 0
    for _ in range(dice - 1):
        face = die()
        high, low = max(high, face), max(low, min(high, face))
    return high, low


@njit(parallel=True)
def play(trials: int, attackers: int, defenders: int) -> Ints:
    sums = np.zeros((SHARES, 8), np.int64)
    for share in prange(SHARES):
        for _ in range(trials // SHARES):
            red, blue = attackers, defenders
            while red > 0 and blue > 0:
                attack, defense = best_two(min(red, 3)), best_two(min(blue, 2))
                pairs = min(red, blue, 2)
                won = int(attack[0] > defense[0])
                won += int(pairs == 2 and attack[1] > defense[1])
                red, blue = red - pairs + won, blue - won
            sums[share, 0] += blue == 0
            sums[share, 1] += red
            sums[share, 2] += blue
    return sums.sum(axis=0)


def means(trials: int, attackers: int, defenders: int) -> Means:
    """`trials` is a multiple of SHARES."""
    names = ["battle.attacker_wins", "red.strength", "blue.strength"]
    return {"original": dict(zip(names, play(trials, attackers, defenders) / trials))}
