"""waits.py CRTLAB FIRST: times what a designer waits for, beside the first release.

FIRST is a checkout of that release, built. Both programs play its scenarios, in turns, and must
give the same means. Each time is the best of three, unless one is over twenty seconds.
"""

import csv
import math
import re
import sys
import tempfile
from pathlib import Path

from timing import ROUNDS, WORKLOADS, Cost, cost

TODAY, FIRST = Path(sys.argv[1]), Path(sys.argv[2])
PROGRAMS = FIRST / "target/release/crtlab", TODAY
KEYS = "case", "variant", "metric", "setting"


def figures(out: Path) -> dict[tuple[str, ...], float]:
    """The means that a run wrote, or the parts that `why` did."""
    found = {}
    for name, column in ("summary", "mean"), ("why", "part"):
        for path in out.glob(f"*/{name}.csv"):
            with path.open() as file:
                for row in csv.DictReader(file):
                    key = tuple(row.get(own, "") for own in KEYS)
                    found[key] = float(row[column] or 0)
    return found


def agree(what: str, first: Path, today: Path) -> None:
    before, now = figures(first), figures(today)
    if not before:
        sys.exit(f"{what}: the first release wrote no figures")
    for key, figure in before.items():
        if not math.isclose(figure, now.get(key, math.nan), abs_tol=1e-9):
            sys.exit(f"{what}: {key} was {figure}, and is {now.get(key)}")


def race(what: str, *arguments: str | Path, code: int = 0) -> None:
    costs: tuple[list[Cost], list[Cost]] = [], []
    with tempfile.TemporaryDirectory() as folder:
        outs = Path(folder, "first"), Path(folder, "today")
        for _ in range(ROUNDS):
            for program, out, own in zip(PROGRAMS, outs, costs):
                if not own or own[0].seconds < 20:
                    own.append(cost(program, *arguments, "--out", out, code=code))
        if code == 0:
            agree(what, *outs)
    first, today = map(min, costs)
    cells = [f"{own.seconds:.2f} s, {own.megabytes:.0f} MB" for own in (first, today)]
    ratio = first.seconds / today.seconds
    print(f"| {what} | {' | '.join(cells)} | {ratio:.3g}× |", flush=True)


def race_text(what: str, scenario: str, *flags: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "made.toml")
        file.write_text(scenario)
        race(what, "run", file, *flags)


def written_out(campaign: Path, passes: int) -> str:
    """The campaign with its `repeat` written out, and the steps' ids left to their defaults."""
    head, repeat = campaign.read_text().split("[[steps]]")
    steps = "".join(re.findall(r"^  \{.*\n", repeat, re.MULTILINE))
    steps = re.sub(r'id = "\w+", ', "", steps)
    return f"steps = [\n{steps * passes}]\n{head}"


def main() -> None:
    bundled = FIRST / "scenarios"
    year, campaign = bundled / "campaign-1757.toml", WORKLOADS / "campaign.toml"
    print("| Work | First release | Today | Ratio |\n|---|---|---|---|")
    race("`run crt-comparison.toml`", "run", bundled / "crt-comparison.toml")
    leuthen = bundled / "leuthen.toml"
    race("`run leuthen.toml --keep-trials`", "run", leuthen, "--keep-trials")
    race("`why campaign-1757.toml --variant smith`", "why", year, "--variant=smith")
    for most in 25, 100:
        sweep = (
            (WORKLOADS / "sweep.toml").read_text().replace("to = 25", f"to = {most}")
        )
        race_text(f"a sweep of {most**2:,} cases", sweep)
    battle = WORKLOADS / "battle.toml"
    race("the battle, 1 thread", "run", battle, "--trials=128M", "--threads=1")
    race("the campaign, 1 thread", "run", campaign, "--trials=6M", "--threads=1")
    flags = "--trials=1M", "--metrics=*.strength,*.killed"
    thirty = "--set=steps.repeat.times=30"
    race("300 steps in a `repeat`", "run", campaign, thirty, *flags)
    race_text("300 steps written out", written_out(campaign, 30), *flags)
    race("refusing `campaign-1757.toml --exact`", "run", year, "--exact", code=2)
    race("refusing 10,000 battles in a row", "run", WORKLOADS / "battles.toml", code=2)


if __name__ == "__main__":
    main()
