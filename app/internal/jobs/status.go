package jobs

import (
	"context"
	"errors"
	"strings"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/webhook"
)

// A job shows itself in two places: its run page and darn's check. It has neither until it calls step, since most
// failed runs are a linter's or a compiler's, and are none of darn's business.

// step adds a plain sentence to the timeline, and shows it on the check.
func (t *task) step(ctx context.Context, state store.RunState, sentence string) error {
	added, err := t.note(ctx, sentence)
	if err == nil {
		_, err = t.store.SetRunState(ctx, t.key(), state, sentence)
	}
	if err != nil || !added || t.Create != nil {
		return err
	}
	run, err := t.store.RunRecord(ctx, t.key().RunID())
	if err != nil {
		return err
	}
	return t.showCheck(ctx, vcs.OwnCheck{Title: sentence[:min(len(sentence), maxTitle)], Summary: message.Progress(sentences(run.Steps))})
}

// maxTitle is in bytes.
const maxTitle = 200

// note adds a plain sentence to the timeline alone, and reports whether it is new there.
func (t *task) note(ctx context.Context, sentence string) (bool, error) {
	run := store.Run{Repo: t.Repo.String(), RepoURL: t.Repo.WebURL, Branch: t.branch().Name, SHA: t.SHA, PullRequest: t.original.Number, AskedBy: t.AskedBy}
	if err := t.store.StartRun(ctx, t.key(), run); err != nil {
		return false, err
	}
	return t.store.AddRunStep(ctx, t.key(), sentence)
}

// wait shows what the job is waiting for, and returns errWaiting.
func (t *task) wait(ctx context.Context, what string) error {
	if err := t.step(ctx, store.RunWaiting, "Waiting for "+what); err != nil {
		return err
	}
	return errWaiting
}

func sentences(steps []store.RunStep) (texts []string) {
	for _, step := range steps {
		texts = append(texts, step.Text)
	}
	return texts
}

func (t *task) showCheck(ctx context.Context, check vcs.OwnCheck) error {
	check.Key = t.key().RunID()
	check.SHA = t.SHA
	check.Page = t.target.RunPage
	check.Title = strings.ToValidUTF8(check.Title, "")
	err := t.github.ShowCheck(ctx, check)
	if _, refused := vcs.Refusal(err); refused && check.Ended { // perhaps for an annotation, and it must not stay in progress
		check.Summary = message.Progress([]string{check.Title})
		check.Annotations = nil
		err = t.github.ShowCheck(ctx, check)
	}
	return deliver.Optional(t.log, "darn's check", err)
}

// ending is how a job has ended.
type ending struct {
	state store.RunState
	// summary is a plain sentence.
	summary   string
	delivered deliver.Delivered
	problems  message.Problems
	// refused is set if GitHub's refusal has ended it, so that saying so may well be refused too.
	refused bool
}

// ending returns what the error of an attempt makes of the job. It has no state if the job goes on.
func (t *task) ending(ctx context.Context, err error) ending {
	problems := message.ProblemsIn(err)
	reason, isDropped := errors.AsType[dropped](err)
	words, refused := vcs.Refusal(err)
	_, limited := vcs.RetryAfter(err)
	switch {
	case isDropped:
		return ending{state: store.RunStopped, summary: "Dropped: " + string(reason) + "."}
	case errors.Is(err, deliver.ErrStale):
		return ending{state: store.RunStopped, summary: "Dropped: " + deliver.ErrStale.Error() + "."}
	case problems != nil:
	case limited || errors.Is(err, errWaiting) || ctx.Err() != nil || !isFinal(t.job, err):
		return ending{}
	case refused:
		problems = message.Problems{message.GitHubRefused(words)}
	default:
		t.log.Error("gave up", "error", err)
		if t.AskedBy == "" && t.failed.empty() { // for all darn knows, no UI test has failed
			return ending{state: store.RunStopped, summary: "Dropped: darn kept running into an error."}
		}
		problems = message.Problems{message.GaveUp(t.job.ID)}
	}
	t.log.Warn("no repair", "problem", problems.Error())
	return ending{state: store.RunFailed, summary: "No repair: " + problems[0].Plain(), problems: problems, refused: refused}
}

// announce puts an ending on the run page and the check, and if it is a problem, in the comment.
func (t *task) announce(ctx context.Context, end ending) error {
	if t.Create != nil {
		return t.announceCreation(ctx, end)
	}
	check := vcs.OwnCheck{
		Ended: true, Title: "Stopped", Summary: message.Progress([]string{end.summary}),
		Buttons: []vcs.Button{{ID: string(webhook.Retry), Label: "Retry", Description: "Repair this commit's tests again"}},
	}
	var err error
	switch report := end.delivered.Report; end.state {
	case store.RunDone:
		check.Title = report.Headline()
		check.Summary = end.delivered.Account()
		check.Annotations = report.Annotations()
		if report.SuggestsWording() {
			check.Buttons = append(check.Buttons, vcs.Button{ID: string(webhook.Accept), Label: "Accept wording", Description: "Add the suggested wording to the repair"})
		}
		_, err = t.note(ctx, end.delivered.Summary)
		err = errors.Join(err, t.store.SetRunLink(ctx, t.key(), "Repair", end.delivered.URL))
	case store.RunFailed:
		check.Title = "No repair"
		check.Summary = end.problems.Comment(t.target.Subject)
		check.Annotations = message.MistakeNotes(t.mistakes)
		_, err = t.note(ctx, end.summary)
		err = errors.Join(err, t.keepOffer(ctx))
	}
	if err != nil {
		return err
	}
	shown, err := t.store.SetRunState(ctx, t.key(), end.state, end.summary)
	if err != nil || !shown {
		return err
	}
	if err := t.showCheck(ctx, check); err != nil || end.problems == nil {
		return err
	}
	// A result for the same commit still holds, and keeps its place in darn's comment.
	switch last, err := t.lastResult(ctx, t.branch()); {
	case err != nil:
		return err
	case last == nil || last.SHA != t.SHA:
		return t.target.Tell(ctx, check.Summary)
	case t.Comment != 0:
		return t.github.Reply(ctx, t.AskedOn, t.Comment, check.Summary)
	}
	return nil
}
