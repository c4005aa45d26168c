"""compare.py CRTLAB: times crtlab beside its peers, and fails if their results disagree.

crtlab is timed as a whole process: start-up, every metric, every paired difference and all of
its files. A peer is timed on five metrics, after any compilation. Each time is the best of three,
unless it is over ten seconds.
"""

import csv
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numba

import risk_with_numba
import with_icepool
import with_numba
import with_numpy
from tables import Means
from timing import ROUNDS, WORKLOADS, cost

MILLION = 1 << 20
Summary = dict[tuple[str, str], dict[str, str]]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    summary: Summary

    def nanoseconds(self, trials: int) -> float:
        return (
            1e9 * self.seconds / trials / len({variant for variant, _ in self.summary})
        )


def crtlab_once(workload: str, *flags: str) -> Run:
    with tempfile.TemporaryDirectory() as out:
        file = WORKLOADS / f"{workload}.toml"
        spent = cost(sys.argv[1], "run", file, "--out", out, *flags)
        with Path(out, workload, "summary.csv").open() as table:
            rows = {(r["variant"], r["metric"]): r for r in csv.DictReader(table)}
        return Run(*spent, rows)


def crtlab(workload: str, trials: int, threads: int, *flags: str) -> Run:
    sizes = [f"--threads={threads}"] + ([f"--trials={trials}"] if trials else [])
    runs = [crtlab_once(workload, *sizes, *flags) for _ in range(ROUNDS)]
    return min(runs, key=lambda run: run.seconds)


def peer(name: str, work: Callable[[], Means], trials: int, ours: Run) -> float:
    """The peer's seconds. Its means must be within 5 standard errors; or 1e-9, if exact."""
    best = math.inf
    for _ in range(ROUNDS):
        began = time.perf_counter()
        found = work()
        best = min(best, time.perf_counter() - began)
        if best > 10:
            break
    for variant, means in found.items():
        for metric, mean in means.items():
            row = ours.summary[variant, metric]
            theirs = float(row["std_dev"]) / math.sqrt(trials) if trials else 0
            allowed = 5 * math.hypot(theirs, float(row["std_error"])) + 1e-9
            if abs(mean - float(row["mean"])) > allowed:
                sys.exit(f"{name} has {variant} {metric} = {mean}, not {row['mean']}")
    return best


def line(what: str, ours: str, theirs: str, ratio: float) -> None:
    print(f"| {what} | {ours} | {theirs} | {ratio:.3g}× |", flush=True)


def against(what: str, ours: float, theirs: float) -> None:
    line(what, f"{ours:.3g} ns", f"{theirs:,.4g} ns", theirs / ours)


def sampled(workload: str, trials: int, peer_trials: int) -> None:
    one, two = (crtlab(workload, trials, threads) for threads in (1, 2))
    variants = len({variant for variant, _ in one.summary})
    is_campaign = workload == "campaign"
    with_numba.means(with_numba.SHARES, is_campaign)
    work = partial(with_numba.means, peer_trials, is_campaign)
    for threads, ours in ((1, one), (2, two)):
        numba.set_num_threads(threads)
        theirs = 1e9 * peer("Numba", work, peer_trials, ours) / peer_trials / variants
        against(
            f"{workload}, {threads} thread(s): Numba", ours.nanoseconds(trials), theirs
        )
    if not is_campaign:
        seconds = peer(
            "NumPy", partial(with_numpy.means, peer_trials), peer_trials, one
        )
        theirs = 1e9 * seconds / peer_trials / variants
        against("battle, 1 thread: NumPy", one.nanoseconds(trials), theirs)
        against("battle, 1 thread: one xoshiro word", one.nanoseconds(trials), floor())
    scale(f"{workload}: 2 threads, and 1", two, one)
    scale(f"{workload}: one process, and two at once", one, twins(workload, trials))
    fewer = crtlab(workload, trials // 4, 2)
    scale(f"{workload}: 4 times the trials", fewer, two)
    if is_campaign:
        longer = crtlab(workload, trials // 4, 2, "--set=steps.repeat.times=24")
        scale("campaign: 4 times the steps", fewer, longer)
    print(f"| {workload}: peak memory, 2 threads | {two.megabytes:.0f} MB | | |")


def twins(workload: str, trials: int) -> Run:
    """Two runs of one thread each, which share nothing but the machine."""
    flags = "--threads=1", f"--trials={trials}"
    with ThreadPoolExecutor() as pool:
        rounds = [
            list(pool.map(lambda _: crtlab_once(workload, *flags), range(2)))
            for _ in range(ROUNDS)
        ]
    return min(map(max, rounds))


def scale(what: str, first: Run, second: Run) -> None:
    times = f"{first.seconds:.2f} s", f"{second.seconds:.2f} s"
    line(what, *times, second.seconds / first.seconds)


def floor() -> float:
    words = 200 * MILLION
    with_numba.xoshiro_words(1)
    began = time.perf_counter()
    with_numba.xoshiro_words(words)
    return 1e9 * (time.perf_counter() - began) / words


def exact() -> None:
    same = "--metrics=battle.attacker_wins,*.strength,keith.killed,daun.killed"
    few, every = crtlab("series", 0, 1, same), crtlab("series", 0, 1)
    theirs = peer("icepool", with_icepool.means, 0, few)
    for metrics, ours in (("the same 5 metrics", few), ("every metric", every)):
        times = f"{1000 * ours.seconds:.0f} ms", f"{1000 * theirs:,.0f} ms"
        line(f"three battles, {metrics}: icepool", *times, theirs / ours.seconds)
    seconds = crtlab("marches", 0, 1).seconds
    print(f"| 18 turns of marches, exact | {1000 * seconds:.0f} ms | | |")


def process(*command: str) -> tuple[float, str]:
    """The seconds that a whole process takes, and what it prints."""
    best, printed = math.inf, ""
    for _ in range(ROUNDS):
        began = time.perf_counter()
        printed = subprocess.check_output(command, text=True)
        best = min(best, time.perf_counter() - began)
    return best, printed


def written_exact(name: str, game: str, metric: str, sides: dict[str, str]) -> None:
    """`sides` has the attacker and the defender, each under its key in the workload."""
    script = Path(__file__).with_name("games_with_icepool.py")
    theirs, chance = process(sys.executable, "-B", str(script), name)
    attacker, defender = sides.values()
    flags = [f"--attacker={attacker}", f"--defender={defender}", "--exact"]
    odds, printed = process(sys.argv[1], "odds", game, *flags, "--format=csv")
    sets = [f"--set={key}={value}" for key, value in sides.items()]
    run = crtlab(name, 0, 1, "--exact", *sets)
    answers = {row["metric"]: row for row in csv.DictReader(printed.splitlines())}
    for row in answers[metric], run.summary["original", metric]:
        if abs(float(row["mean"]) - float(chance)) > 1e-9:
            sys.exit(f"icepool has {name} {metric} = {chance}, not {row['mean']}")
    for command, ours in ("odds", odds), ("run", run.seconds):
        times = f"{1000 * ours:.0f} ms", f"{1000 * theirs:,.0f} ms"
        line(f"{name}, exact, `{command}`: icepool", *times, theirs / ours)


def written() -> None:
    armies = {"forces.red.strength": "100", "forces.blue.strength": "100"}
    written_exact("risk", "risk", "battle.attacker_wins", armies)
    units = {
        "forces.red.units": "8 infantry, 8 tank",
        "forces.blue.units": "20 infantry",
    }
    written_exact("land", "axis-allies", "battle.attacker_survives", units)
    trials = 8 * MILLION
    ours = crtlab("risk", trials, 1)
    numba.set_num_threads(1)
    risk_with_numba.means(risk_with_numba.SHARES, 10, 10)
    theirs = peer("Numba", partial(risk_with_numba.means, trials, 10, 10), trials, ours)
    against("risk, 1 thread: Numba", ours.nanoseconds(trials), 1e9 * theirs / trials)


if __name__ == "__main__":
    print("| Workload | crtlab | Other | Ratio |\n|---|---|---|---|")
    sampled("battle", 128 * MILLION, 4 * MILLION)
    sampled("campaign", 6 * MILLION, MILLION)
    exact()
    written()
