#!/usr/bin/env python3
"""Score an element matcher on labelled page pairs. The protocol is in README.md, beside this file.

Run from the project's root:  bench/score_match.py --data FOLDER [--set similo] [--need top1=96 ...]

Each target is asked twice: on the real page, and on the page with its counterpart and every
element of the same label or link taken out, where the only right answer is "not sure".
"""

import argparse
import gzip
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CEILINGS = {"sure_wrong"}


def label(element: Json) -> str:
    keys = ("text", "aria_label", "alt", "placeholder", "title")
    return next((element[k].casefold() for k in keys if element.get(k)), "")


def without_counterpart(candidates: list[Json], accept: list[int]) -> list[Json]:
    answer = candidates[accept[0]]

    def same(c: Json) -> bool:
        return bool(
            c.get("xpath", "").startswith(answer.get("xpath", "?") + "/")
            or (label(answer) and label(c) == label(answer))
            or (answer.get("href") and c.get("href") == answer["href"])
        )

    return [c for i, c in enumerate(candidates) if i not in accept and not same(c)]


def ask(command: list[str], pages: list[Json]) -> list[Json]:
    """Sends one-target pages to a fresh matcher process and returns its replies in order."""
    for i, page in enumerate(pages):
        page["targets"][0]["id"] = str(i)
    run = subprocess.run(command, input="\n".join(map(json.dumps, pages)) + "\n", stdout=subprocess.PIPE, text=True)
    replies = {int(r["id"]): r for r in map(json.loads, run.stdout.splitlines())}
    if run.returncode or len(replies) != len(pages):
        sys.exit(f"the matcher exited {run.returncode} and answered {len(replies)} of {len(pages)} targets")
    return [replies[i] for i in range(len(pages))]


def question(page: Json, target: Json, candidates: list[Json]) -> Json:
    context = [t["old"] for t in page["targets"] if t["old"] != target["old"]]
    return {
        "platform": page["platform"],
        "candidates": candidates,
        "context": context,
        "targets": [{"old": target["old"]}],
    }


def score(path: Path, command: list[str]) -> dict[str, float]:
    with_answer, answers, without_answer = [], [], []
    with gzip.open(path, "rt") as lines:
        for page in map(json.loads, lines):
            for target in page["targets"]:
                candidates = page["candidates"]
                if target["accept"]:
                    with_answer.append(question(page, target, candidates))
                    answers.append(set(target["accept"]))
                    candidates = without_counterpart(candidates, target["accept"])
                without_answer.append(question(page, target, candidates))
    present = list(zip(ask(command, with_answer), answers, strict=True))
    gone = ask(command, without_answer)

    def within(reply: Json, accept: set[int], k: int) -> bool:
        return bool(accept & set((reply["ranking"] or [])[:k]))

    def percent(flags: list[bool]) -> float:
        return round(100 * sum(flags) / len(flags), 1)

    return {
        "top1": percent([within(r, a, 1) for r, a in present]),
        "top10": percent([within(r, a, 10) for r, a in present]),
        "sure_right": percent([r["sure"] and within(r, a, 1) for r, a in present]),
        "sure_wrong": percent([r["sure"] and not within(r, a, 1) for r, a in present]),
        "refused_gone": percent([not r["sure"] for r in gone]),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds SET.jsonl.gz")
    parser.add_argument("--set", default="similo", help="which file of that folder (default: similo)")
    parser.add_argument("--command", default="go run ./bench/match")
    parser.add_argument("--need", nargs="*", default=[], metavar="NAME=PERCENT", help="exit 1 unless these hold")
    args = parser.parse_args()

    path = args.data / f"{args.set}.jsonl.gz"
    if not path.is_file():
        parser.error(f"{path} does not exist; check --data and --set")
    figures = score(path, shlex.split(args.command))
    short = []
    for name, bound in (need.split("=") for need in args.need):
        if figures[name] > float(bound) if name in CEILINGS else figures[name] < float(bound):
            short.append(f"{name}={bound}")
    print(args.set, *(f"{k}={v}" for k, v in figures.items()), *(["| needs", *short] if short else []))
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
