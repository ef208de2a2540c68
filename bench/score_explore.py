#!/usr/bin/env python3
"""Score darn explore beside random clicking, on the example library and on the corpus.

    bench/score_explore.py ./darn [APP...] [--actions N] [--tests 10] [--seed 1] [--keep FOLDER]

states   found by the search, and by random clicks that get as many actions as it took
defects  of those seeded in the library, with its healthy version as the base
green    kept tests that pass when Playwright runs them again, against a new server
red      kept tests that fail on the version with regressions

Exits 1 if a kept test is not green, or if the healthy library has a finding.
"""

import argparse
import contextlib
import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from score_corpus import Json, install, run_tests, serve

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "examples/library"


@contextlib.contextmanager
def library(version: str) -> Iterator[str]:
    with subprocess.Popen(["node", LIBRARY / "serve.mjs", version, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@functools.cache
def corpus() -> Path:
    return install(ROOT / "bench/corpus")


def version(app: str, broken: bool) -> contextlib.AbstractContextManager[str]:
    if app == "library":
        return library("broken" if broken else "healthy")
    return serve(corpus(), app, "bug" if broken else "new")


def explore(args: argparse.Namespace, url: str, out: Path, actions: int, *flags: str) -> Json:
    """The number of actions ends the search, so that the machine's speed does not count."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    (out / "node_modules").symlink_to(ROOT / "node_modules")
    limits = ["--budget=30m", f"--max-actions={actions}", f"--seed={args.seed}"]
    command = [args.darn, "explore", "--url", url, "--out", str(out), "--json", "-", *limits, *flags]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(f"{run.stderr[-2000:]}\ndarn explore exited {run.returncode}")
    (out / "log.txt").write_text(run.stderr + run.stdout)
    result: Json = json.loads(run.stdout)
    return result


def pair(args: argparse.Namespace, url: str, out: Path, *flags: str) -> tuple[Json, Json]:
    actions = args.actions or (200 if out.name in ("library", "defects") else 100)
    searched = explore(args, url, out / "search", actions, *flags)
    actions = searched["explored"]["actions"]
    return searched, explore(args, url, out / "random", actions, *flags, "--random", "--max-tests=0")


def score_tests(args: argparse.Namespace, app: str, out: Path) -> bool:
    with version(app, broken=False) as url:
        searched, random = pair(args, url, out, f"--max-tests={args.tests}")
    seen, titles = searched["explored"], [t for file in searched.get("created", []) for t in file["tests"]]
    print(f"{app}: {seen['states']} states, random {random['explored']['states']}, in {seen['actions']} actions")
    with version(app, broken=False) as url:
        green = [t for t, status in run_tests(out / "search", url).items() if status == "passed"] if titles else []
    with version(app, broken=True) as url:
        red = [t for t, status in run_tests(out / "search", url).items() if status != "passed"] if titles else []
    print(f"  {len(titles)} tests kept, {seen['dropped']} dropped, {len(green)} green, {len(red)} red")
    print(f"  they check {seen['covered']} of {seen['checkable']} transitions")
    for label, lines in (
        ("not green", set(titles) - set(green)),
        ("red", red),
        ("finding", searched.get("findings", [])),
    ):
        for line in lines:
            print(f"  {label}: {line}")
    return len(green) == len(titles) and not (app == "library" and searched.get("findings"))


def score_defects(args: argparse.Namespace, out: Path) -> None:
    defects = json.loads((LIBRARY / "defects.json").read_text())
    with library("healthy") as base, library("broken") as url:
        results = pair(args, url, out, "--base-url", base, "--max-tests=0")
    for name, result in zip(("search", "random"), results, strict=True):
        findings = result.get("findings", [])
        missed = [d["defect"] for d in defects if not any(re.search(d["finding"], f) for f in findings)]
        other = [f for f in findings if not any(re.search(d["finding"], f) for d in defects)]
        seen = result["explored"]
        print(f"defects, {name}: {len(defects) - len(missed)} of {len(defects)}, in {seen['actions']} actions")
        for line in [f"missed: {d}" for d in missed] + [f"not seeded: {f}" for f in other]:
            print(f"  {line}")


def main() -> int:
    parts = ["defects", "library", *sorted(p.name for p in (ROOT / "bench/corpus/apps").iterdir())]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("darn")
    parser.add_argument("apps", nargs="*", default=parts, metavar="APP", help=", ".join(parts))
    parser.add_argument("--actions", type=int, help="of the search; by default 200 in the library, and 100 elsewhere")
    parser.add_argument("--tests", type=int, default=10, help="the most to write for an app")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="leave the tests and the reports in this folder")
    args = parser.parse_args()
    if unknown := set(args.apps) - set(parts):
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(parts)}")
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        for app in args.apps:
            out = (args.keep or Path(folder)).resolve() / app
            if app == "defects":
                score_defects(args, out)
            else:
                sound &= score_tests(args, app, out)
            sys.stdout.flush()
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
