package message

import (
	"fmt"

	"github.com/darn-ci/darn/config"
)

const thenRetry = ", then comment `/darn retry`."

// Fork answers a command on a pull request from a fork.
func Fork() *Problem {
	return &Problem{
		Cause:  "darn does not run code from forks.",
		Remedy: "Once you have read the change, push it to a branch of this repository, or run `darn heal` in a clone.",
	}
}

// NothingFailed answers a command on a commit that has no failed run.
func NothingFailed() *Problem {
	return &Problem{
		Cause:  "No GitHub Actions run has failed on this commit.",
		Remedy: "Nothing, if the tests pass. If they run elsewhere, run `darn heal` in a clone.",
	}
}

// StillRunning reports a run that darn has stopped waiting for.
func StillRunning() *Problem {
	return &Problem{
		Cause:  "The workflow run has not ended, so its artifacts are not all there.",
		Remedy: "Let it end, or cancel a job that waits for approval and run it again" + thenRetry,
	}
}

// Expired reports an artifact that is gone.
func Expired(name string) *Problem {
	return &Problem{
		Cause:  "The artifact " + code(name) + " has expired, so darn cannot tell which tests failed.",
		Remedy: "Re-run the workflow. If this happens often, raise `retention-days` on its upload step.",
	}
}

// TooLarge reports an artifact that was not downloaded.
func TooLarge(name string) *Problem {
	return &Problem{
		Cause:  "The artifact " + code(name) + " is larger than darn downloads, and no other holds a test report.",
		Remedy: "Upload the JSON or JUnit report as an artifact of its own, apart from videos and traces.",
	}
}

// NoReport reports a failed run with no report that can be read. detail may be empty.
func NoReport(workflow, detail string) *Problem {
	return &Problem{
		Cause:  "The artifacts of " + code(workflow) + " hold no test report that darn can read.",
		Remedy: "Have the tests write a report (Playwright's JSON, Robot's `output.xml` or JUnit XML), and upload that file with `actions/upload-artifact` under `if: ${{ !cancelled() }}`.",
		Log:    detail,
	}
}

// NoFailedTests reports a failed run whose reports name no failed test. detail may be empty.
func NoFailedTests(workflow, detail string) *Problem {
	return &Problem{
		Cause:  "The reports of " + code(workflow) + " list no failed test, so something else made it fail.",
		Remedy: "Read the run's log. If a shard failed, check that it uploads its report too.",
		Log:    detail,
	}
}

// NoSuite reports failed tests that belong to no suite of UI tests in the repository.
func NoSuite() *Problem {
	return &Problem{
		Cause:  "The failed tests belong to no suite of UI tests that darn finds in the repository.",
		Remedy: "darn repairs Playwright, Robot Framework, Selenium and WebdriverIO suites. If this is one, give its config the usual name, such as `playwright.config.ts`.",
	}
}

// NoPreview reports a commit with no preview to run the tests on.
func NoPreview(pending, production bool) *Problem {
	switch {
	case pending:
		return &Problem{Cause: "This commit's preview is still being deployed.", Remedy: "Wait for the deployment to succeed" + thenRetry}
	case production:
		return &Problem{
			Cause:  "This commit is deployed only to production, where darn never runs tests.",
			Remedy: "Deploy it to a preview or staging environment too" + thenRetry,
		}
	}
	return &Problem{
		Cause:  "This commit has no live preview to run the tests on.",
		Remedy: "Deploy it, and report that as a GitHub deployment whose `success` status has an `environment_url`" + thenRetry,
	}
}

// BadSettings reports a mistake in the repository's settings.
func BadSettings(cause error) *Problem {
	return &Problem{Cause: "darn cannot read " + code(config.RepositoryFile) + ".", Remedy: "Correct it on the default branch" + thenRetry, Log: cause.Error()}
}

// InstallFailed reports a failed install. cause continues the sentence that starts with the command.
func InstallFailed(command, cause, log string) *Problem {
	return &Problem{
		Cause:  "The suite's dependencies could not be installed: " + code(command) + " " + text(cause) + ".",
		Remedy: "Check that the lock file is up to date and that no package needs a registry token" + thenRetry,
		Log:    log,
	}
}

// HealFailed reports that `darn heal` could not do its work.
func HealFailed(cause, log string) *Problem {
	return &Problem{
		Cause:  "`darn heal` " + text(cause) + ".",
		Remedy: "Fix what its last lines name, or run it in a clone to see more" + thenRetry,
		Log:    log,
	}
}

// Refused reports edits that did not pass the service's own check.
func Refused(reason error) *Problem {
	return &Problem{
		Cause:  "The edits failed darn's second check, on a fresh copy of this commit, and were dropped.",
		Remedy: "Check whether an install script or the tests rewrite test files. If not, this is a fault in darn: please report it.",
		Log:    reason.Error(),
	}
}

// Declined reports a repair that a person has already turned down.
func Declined(pull int) *Problem {
	return &Problem{
		Cause:  fmt.Sprintf("The same edits were offered in #%d, which was closed.", pull),
		Remedy: "Comment `/darn retry` to have them offered again.",
	}
}

// BranchTaken reports a repair branch that holds someone else's commit.
func BranchTaken(branch string) *Problem {
	return &Problem{
		Cause:  "The branch " + code(branch) + " has a commit that darn did not make, and darn never overwrites one.",
		Remedy: "Merge or delete that branch" + thenRetry,
	}
}

// GitHubRefused reports a request that GitHub will not grant.
func GitHubRefused(words string) *Problem {
	return &Problem{
		Cause:  "GitHub refused a request of darn's.",
		Remedy: "Check that the installation has accepted all of the App's permissions, and that no ruleset blocks `darn/` branches" + thenRetry,
		Log:    words,
	}
}

// GaveUp reports a job that kept failing for a reason that only the operator should see.
func GaveUp(job int64) *Problem {
	return &Problem{
		Cause:  "darn kept running into an error on its own server or on GitHub.",
		Remedy: fmt.Sprintf("Try again later with `/darn retry`. The cause is in the server's log, under `job=%d`.", job),
	}
}
