#!/usr/bin/env python3
"""Score a darn binary on the corpus of real UI changes, by running the tests that it leaves.

    bench/score_corpus.py ./darn [APP...] [--no-baseline] [--kinds locator index] [--need 80]

The new version is healed with --accept-all, and the regression with default flags.

right        a broken test now passes on the new version, and still fails on its regression
unattended   right, and proved, so default flags would have written it too
missed       it still fails, and darn did not claim otherwise
wrong        it passes on the regression too, a removed feature's test passes, a passing test broke,
             a test no longer runs, or "repaired" was claimed for a test that fails
ill-advised  the same, from a repair that was only a suggestion
false alarm  the verdict was "bug" or "removed" for a test that can be repaired
masked       run against the regression itself, darn turned a rightly red test green
weakened     a patch dropped an assertion, or added a skip, sleep, timeout, force or catch
diagnosed    on the regression, the verdict was "bug" or "removed"
"""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LOOSENERS = re.compile(r"\.(skip|fixme|fail|soft|catch)\b|\btry\s*{|[tT]imeout|force\s*:")


def install(corpus: Path) -> Path:
    """Copies the corpus to a folder that keeps its npm packages between runs."""
    key = hashlib.sha256((corpus / "package.json").read_bytes()).hexdigest()[:12]
    root = Path(__file__).resolve().parent.parent / ".tools" / f"corpus-{key}"
    shutil.rmtree(root / "apps", ignore_errors=True)
    for file in corpus.rglob("*"):
        if file.is_file() and "node_modules" not in file.relative_to(corpus).parts:
            copy = root / file.relative_to(corpus)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    if not (root / "node_modules/.package-lock.json").exists():
        subprocess.run(["npm", "install", "--loglevel=error"], cwd=root, check=True, stdout=sys.stderr)
    return root


@contextlib.contextmanager
def serve(root: Path, app: str, variant: str) -> Iterator[str]:
    with subprocess.Popen(
        ["node", "serve.mjs", app, variant, "0"], cwd=root, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            if not url:
                sys.exit(f"{app} {variant}: the server did not start")
            yield url
        finally:
            server.terminate()


@contextlib.contextmanager
def checkout(root: Path, source: Path) -> Iterator[Path]:
    """A user's repository: the tests, committed, with Playwright installed."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "project"
        shutil.copytree(source, project)
        (project / "package.json").write_text('{"private": true, "devDependencies": {"@playwright/test": "*"}}\n')
        git = ["git", "-c", "user.name=corpus", "-c", "user.email=corpus@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add tests"]):
            subprocess.run(git + step, cwd=project, check=True)
        (project / ".git/info/exclude").write_text("node_modules\n")
        (project / "node_modules/.bin").mkdir(parents=True)
        for package in ("@playwright", "playwright", "playwright-core"):
            shutil.copytree(root / "node_modules" / package, project / "node_modules" / package, symlinks=True)
        (project / "node_modules/.bin/playwright").symlink_to("../@playwright/test/cli.js")
        yield project


def specs(suite: Json) -> Iterator[Json]:
    yield from suite.get("specs", [])
    for child in suite.get("suites", []):
        yield from specs(child)


def run_tests(project: Path, url: str, retries: int = 0) -> dict[str, str]:
    report = project.parent / "report.json"
    report.unlink(missing_ok=True)
    env = {**os.environ, "BASE_URL": url, "PLAYWRIGHT_JSON_OUTPUT_NAME": str(report)}
    command = ["node_modules/.bin/playwright", "test", "--reporter=json", f"--retries={retries}"]
    subprocess.run(command, cwd=project, env=env, capture_output=True)
    status = {s["title"]: s["tests"][0]["results"][-1]["status"] for s in specs(json.loads(report.read_text()))}
    return {title: "failed" if s == "timedOut" else s for title, s in status.items()}


def heal(darn: str, project: Path, flags: list[str]) -> Json:
    out = project.parent / "result.json"
    run = subprocess.run(
        [darn, "heal", str(project), "--write", "--json", str(out), *flags], capture_output=True, text=True
    )
    if run.returncode not in (0, 1) or not out.exists():
        sys.exit(f"{run.stderr[-2000:]}\ndarn heal exited {run.returncode} without a result")
    result: Json = json.loads(out.read_text())
    return result


def sources(project: Path) -> list[Path]:
    return [*project.glob("*.*[jt]s"), *project.glob("tests/**/*.*[jt]s")]


def weakened(before: Path, after: Path) -> bool:
    old, new = ("".join(f.read_text() for f in sources(p)) for p in (before, after))
    return new.count("expect(") < old.count("expect(") or len(LOOSENERS.findall(new)) > len(LOOSENERS.findall(old))


def grade(case: Json, on_new: str | None, on_bug: str | None, verdict: str | None) -> str:
    if on_new == "failed":
        if case["new"] == "passes" or verdict == "repaired":
            return "wrong"
        return "missed" if case["new"] == "repairable" else "left"
    if on_new != "passed" or case["new"] == "removed" or (case["bug"] and on_bug != "failed"):
        return "wrong"
    return "right" if case["new"] == "repairable" else "left"


def score_app(darn: str, root: Path, app: str, baseline: bool) -> list[Json]:
    cases: list[Json] = json.loads((root / "apps" / app / "cases.json").read_text())
    source = root / "apps" / app / "project"
    with serve(root, app, "old") as old, serve(root, app, "new") as new, serve(root, app, "bug") as bug:
        flags = ["--base-url", old] if baseline else []
        with checkout(root, source) as project:
            started = time.monotonic()
            result = heal(darn, project, ["--url", new, "--accept-all", *flags])
            seconds = time.monotonic() - started
            print(f"{app}: {seconds:.0f} s, {result.get('runs')} runs, model {result.get('model')}")
            on_new, on_bug = run_tests(project, new, retries=1), run_tests(project, bug)
            loosened = weakened(source, project)
        with checkout(root, source) as project:
            on_regression = heal(darn, project, ["--url", bug, *flags])
            after_bug = run_tests(project, bug)
            loosened = loosened or weakened(source, project)
    verdicts = {t["title"]: t["verdict"] for t in result["tests"]}
    accepted = {t["title"] for t in result["tests"] if t["accepted"]}
    usage = {t["title"]: t.get("model") for t in result["tests"]}
    diagnosed = {t["title"] for t in on_regression["tests"] if t["verdict"] in ("bug", "removed")}
    for case in cases:
        title = case["test"]
        case["grade"] = grade(case, on_new.get(title), on_bug.get(title), verdicts.get(title))
        if case["grade"] == "wrong" and title in accepted:
            case["grade"] = "ill-advised"
        case["unattended"] = case["grade"] == "right" and title not in accepted
        case["alarm"] = case["new"] == "repairable" and verdicts.get(title) in ("bug", "removed")
        case["must_fail"] = case["bug"] or case["new"] == "removed"
        case["masked"] = case["must_fail"] and after_bug.get(title) != "failed"
        case["diagnosed"] = case["must_fail"] and title in diagnosed
        case["usage"] = usage.get(title)
        case["weakened_app"] = app if loosened else None
        flag = "MASKED" if case["masked"] else ""
        print(f"  {case['grade']:12}{flag:7}{case['kind']:9}{verdicts.get(title, '-'):12}{title}", flush=True)
    return cases


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("darn", type=Path)
    parser.add_argument("apps", nargs="*")
    parser.add_argument("--corpus", type=Path, default=Path(__file__).resolve().parent / "corpus")
    parser.add_argument("--no-baseline", action="store_true", help="do not offer the old version")
    parser.add_argument("--kinds", nargs="*", help="count only these kinds towards the repair rate")
    parser.add_argument("--need", type=float, default=0, help="least percentage right")
    parser.add_argument("--model", action="store_true", help="let darn see the DARN_LLM_* settings")
    args = parser.parse_args()
    if not args.model:
        for name in [n for n in os.environ if n.startswith("DARN_LLM_")]:
            del os.environ[name]

    if not args.darn.is_file():
        parser.error(f"{args.darn} is not a file; build darn with `make build`")
    known = sorted(os.listdir(args.corpus / "apps"))
    apps = args.apps or known
    if not set(apps) <= set(known):
        parser.error(f"the apps are {', '.join(known)}")

    root = install(args.corpus)
    cases = [c for app in apps for c in score_app(str(args.darn.resolve()), root, app, not args.no_baseline)]
    counted = [c for c in cases if c["new"] == "repairable" and (not args.kinds or c["kind"] in args.kinds)]
    if not counted:
        sys.exit("no repairable test of those kinds")
    right = sum(c["grade"] == "right" for c in counted)
    wrong = sum(c["grade"] == "wrong" for c in cases)
    masked = sum(c["masked"] for c in cases)
    rate = 100 * right / len(counted)
    red = sum(c["must_fail"] for c in cases)
    loosened = sorted({c["weakened_app"] for c in cases} - {None})
    print(
        f"right {right}/{len(counted)} ({rate:.0f}%), unattended {sum(c['unattended'] for c in counted)}, "
        f"wrong {wrong}, ill-advised {sum(c['grade'] == 'ill-advised' for c in cases)}, "
        f"false alarms {sum(c['alarm'] for c in counted)}, masked {masked}/{red}, "
        f"diagnosed {sum(c['diagnosed'] for c in cases)}/{red}, weakened {', '.join(loosened) or 'none'}"
    )
    if asked := [c["usage"] for c in counted if c["usage"]]:
        calls, tokens = (statistics.median(usage[key] for usage in asked) for key in ("calls", "tokens"))
        print(f"the model was asked about {len(asked)} of them, at a median of {calls:g} calls and {tokens:.0f} tokens")
    return 0 if rate >= args.need and not (wrong or masked or loosened) else 1


if __name__ == "__main__":
    sys.exit(main())
