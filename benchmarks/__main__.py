"""Run the benchmark, print its tables, and on request record them in the docs."""

import argparse
import os
import platform
import re
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import workloads
from benchmarks.classroom import small_fits
from benchmarks.everyday import everyday
from benchmarks.fits import race
from benchmarks.resources import resources
from benchmarks.tables import markdown
from glmlib.teach.console import say

ROOT = Path(__file__).parent.parent
PACKAGES = {"numpy", "scipy", "numba", "scikit-learn", "scikit-learn-intelex", "glum", "skglm"}
CLASSROOM = "classroom"
LEAST_SHOWN = 3
CLASSROOM_SEEDS = 5
LARGE_SEEDS = 3


def comparison(results: pd.DataFrame) -> str:
    """The table of times, in milliseconds."""

    def ms(seconds: float) -> str:
        return np.format_float_positional(1000 * seconds, 3, fractional=False, trim="-")

    rows = [
        [
            row.family,
            row.task,
            ms(row.glmlib),
            row.peer,
            ms(row.peer_time),
            f"{row.peer_time / row.glmlib:.1f}×",
        ]
        for row in results.itertuples()
    ]
    return markdown(["Family", "Task", "glmlib (ms)", "Peer", "Peer (ms)", "Speed-up"], rows)


def spread(ratios: pd.Series) -> str:
    """The median, with the least and the greatest."""
    return f"{ratios.median():.1f}× ({ratios.min():.1f} to {ratios.max():.1f})"


def by_family(fits: pd.DataFrame) -> str:
    """The table of each family's speed-ups, over its workloads."""
    ratios = (fits.peer_time / fits.glmlib).groupby(fits.family, sort=False)
    rows = [[family, str(len(each)), spread(each)] for family, each in ratios]
    return markdown(["Family", "Workloads", "Median speed-up (range)"], rows)


def by_seed(fits: pd.DataFrame) -> str:
    """The table of each family's geometric mean over one seed's shapes, across the seeds."""
    rows = []
    for family, group in pd.concat([fits, fits.assign(family="All")]).groupby("family", sort=False):
        ratios = group.peer_time / group.glmlib
        means = np.exp(np.log(ratios).groupby(group.seed.to_numpy()).mean())
        slower = f"{(ratios < 1).sum()} of {len(ratios)}"
        rows.append([str(family), spread(means), slower, f"{ratios.min():.1f}×"])
    return markdown(["Family", "Median seed's speed-up (range)", "Slower", "Worst"], rows)


def median_seeds(fits: pd.DataFrame) -> pd.DataFrame:
    """For each workload, the row of the seed with the median speed-up, or the lower of two."""
    ratios = (fits.peer_time / fits.glmlib).groupby([fits.family, fits.task], sort=False)
    return fits.loc[[each.sort_values().index[(len(each) - 1) // 2] for _, each in ratios]]


def main() -> None:
    """The command line."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "files", nargs="*", help="LIBSVM-format FILE, or FILE@C to set the Gaussian SVM's C"
    )
    parser.add_argument(
        "--only", help=f"{CLASSROOM}, or the workloads whose family or name has this text"
    )
    parser.add_argument(
        "--record", action="store_true", help="rewrite the figures in the docs and the book's data"
    )
    parser.add_argument("--seed", type=int, default=0, help="the first seed of generated data")
    arguments = parser.parse_args()
    if arguments.record and arguments.only:
        parser.error("--record needs the whole run, so it cannot go with --only")
    only = (arguments.only or "").lower()
    seeds = range(arguments.seed, arguments.seed + CLASSROOM_SEEDS)
    generated = map(workloads.generated, seeds[:LARGE_SEEDS])
    everything = chain(*map(workloads.from_file, arguments.files), *generated)
    chosen = [work for work in everything if only in f"{work.family} {work.name}".lower()]
    if not chosen and only != CLASSROOM:
        parser.error(f"no workload matches {arguments.only!r}")
    versions = sorted(f"{d.name} {d.version}" for d in distributions() if d.name in PACKAGES)
    machine = f"{os.cpu_count()} cores, Python {platform.python_version()}"
    sections = [f"{machine}, {', '.join(versions)}."]
    if only in ("", CLASSROOM):
        small = pd.DataFrame(chain(*map(small_fits, seeds)))
        slowest = small.loc[(small.peer_time / small.glmlib).nsmallest(LEAST_SHOWN).index]
        sections += [f"### Classroom shapes, seeds {seeds[0]} to {seeds[-1]}", by_seed(small)]
        sections += ["The least gains:", comparison(slowest)]
    if chosen:
        chosen.sort(key=lambda work: workloads.FAMILIES.index(work.family))
        fits = median_seeds(pd.DataFrame(race(chosen)))
        sections += ["### Large fits and paths", by_family(fits), comparison(fits)]
    if not only:
        sections += ["### Prediction and maximum entropy", comparison(pd.DataFrame(everyday()))]
        say("Start-up, growth and memory", flush=True)
        figures = markdown(["Measure", "Figure"], [list(row) for row in resources()])
        sections += ["### Start-up, growth and memory", figures]
    report = "\n\n".join(sections)
    say(f"\n{report}")
    if arguments.record:
        fits.to_csv(ROOT / "glmlib/teach/benchmark.csv", index=False, float_format="%.3g")
        page = ROOT / "docs/performance.md"
        recorded = re.compile(r"(?<=<!-- recorded -->\n).*(?=<!-- end -->)", re.DOTALL)
        page.write_text(recorded.sub(f"{report}\n", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
