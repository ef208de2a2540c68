#!/usr/bin/env python3
"""Score darn write, with the model that DARN_LLM_* name, on the requests of a corpus app.

    bench/score_write.py ./darn [APP]

A request is right if darn writes a test with no part left out, which passes on the app's new version and, where one of
the app's regressions bears on the request, fails on that. Each test is printed, to be read.
"""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

from score_corpus import Json, checkout, install, run_tests, serve


def attempt(darn: Path, root: Path, app: str, urls: tuple[str, str], case: Json) -> tuple[bool, Json]:
    """Returns whether the request came out right, and darn's result."""
    with checkout(root, root / "apps" / app / "project") as project:
        out = project.parent / "result.json"
        command = [str(darn), "write", case["request"], str(project), "--url", urls[0], "--write", "--json", str(out)]
        run = subprocess.run(command, capture_output=True, text=True)
        print(run.stdout if run.returncode == 0 else run.stdout + run.stderr[-1000:])
        result: Json = json.loads(out.read_text()) if out.exists() else {}
        if run.returncode != 0 or result.get("findings"):
            return False, result
        # Only the new test is run.
        for name in subprocess.check_output(["git", "ls-files", "*.spec.ts"], cwd=project, text=True).splitlines():
            (project / name).unlink()
        on_new, on_bug = (set(run_tests(project, url).values()) for url in urls)
        return on_new == {"passed"} and (on_bug == {"failed"} or not case["bug"]), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("darn", type=Path)
    parser.add_argument("app", nargs="?", default="swagger", help="one with a requests.json")
    args = parser.parse_args()
    root = install(Path(__file__).resolve().parent / "corpus")
    cases: list[Json] = json.loads((root / "apps" / args.app / "requests.json").read_text())
    rights, used = 0, []
    with serve(root, args.app, "new") as new, serve(root, args.app, "bug") as bug:
        for case in cases:
            right, result = attempt(args.darn.resolve(), root, args.app, (new, bug), case)
            print("right " if right else "missed", case["request"], result.get("model"), end="\n\n", flush=True)
            rights += right
            used.append(result.get("model") or {})
    calls = statistics.median(u.get("calls", 0) for u in used)
    tokens = statistics.median(u.get("prompt_tokens", 0) + u.get("completion_tokens", 0) for u in used)
    print(f"right {rights}/{len(cases)}, at a median of {calls:g} calls and {tokens:.0f} tokens")


if __name__ == "__main__":
    main()
