// Package repair is darn's pipeline: it finds out why UI tests fail, repairs those that the
// interface's change broke, and proves each repair. It knows no GitHub, queue or database.
package repair

import (
	"context"
	"errors"
	"io"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// IgnoreTag opts a test out of repairs in every project.
const IgnoreTag = runner.IgnoreTag

// Launch holds the user's own commands for an app that darn starts.
type Launch = project.Launch

// Options say what to heal. Only Dir is required.
type Options struct {
	Dir string
	// Folder, if set, is the path of Dir in its repository, and lets Heal edit test code anywhere in that: see
	// Result.Root.
	Folder string
	// Config is the framework's, relative to Dir. The default is the one that is there.
	Config string
	// URL is the deployment where the tests fail. Without it, the app is started from the working tree.
	URL     string
	BaseURL string // a deployment where the tests pass
	Launch  Launch
	// Bases are commits where the tests may pass, the likeliest first. The app's diff is taken against one of them, and
	// without BaseURL the app is started from it.
	Bases []revision.Revision
	// Cache, if set, is a folder in which runs on those commits are kept for a while.
	Cache string
	// App and BaseApp are the builds of a mobile app where the tests fail and pass. URL is then an Appium server.
	App, BaseApp string
	// Baseline is a file from Record, or a folder or zip of passing traces, for when there is no BaseURL. The default is
	// BaselineFile in Dir.
	Baseline string
	// KeepValues has Record write the values that the tests typed and fetched, masked.
	KeepValues bool
	Reports    []string // without any, the suite is run
	Hint       string

	AcceptWording bool
	AcceptAll     bool
	// Screenshots asks for pictures of each change. They show whatever the page shows.
	Screenshots bool
	// IgnorePaths are globs, relative to Dir, of files that are neither edited nor repaired.
	IgnorePaths []string
	IgnoreTags  []string
	// IgnoreTests and OnlyTests hold titles, or parts of them, in any letter case. OnlyTests may hold the paths of files
	// and folders too. With it or Projects, no other test is run to find failures, and theirs are left out of the result.
	IgnoreTests []string
	OnlyTests   []string
	Projects    []string

	// Origins are addresses in the tests that stand for the deployment, like https://staging.example.com.
	Origins []string
	// Command, if set, is a shell command that starts the framework in place of the usual one.
	Command string

	Browser string // found if empty
	Model   Model
	// Transcript, if set, is given a line of JSON for each request to the model. Its errors are ignored.
	Transcript io.Writer
	// Env is the environment of the tests. darn's own settings are taken out of it.
	Env []string
	// Progress, if set, is given a line for each stage and each find. It may be called concurrently.
	Progress func(line string)
}

// Model names an OpenAI-compatible model. None is called if Name is empty.
type Model = chat.Model

// Heal works on a copy of o.Dir, and changes nothing there; see Result.Write. A failure that cannot be
// repaired is a verdict in the result. An error means that darn could not find out.
func Heal(ctx context.Context, o Options) (*Result, error) {
	var outside outsideError
	r, err := withProject(ctx, o, func(p *project.Project) (*Result, error) {
		r, err := healProject(ctx, p, o)
		if errors.As(err, &outside) {
			return nil, nil
		}
		return r, err
	})
	if err == nil && r == nil {
		return healFromRoot(ctx, o, outside.config)
	}
	return r, err
}

// A stage settles the cases that it can, and leaves the others open for those after it.
type stage func(context.Context, *job) error

// stages is a heal from start to end.
var stages = []stage{
	openBaseline, collect, observeBase, checkOwnFault, // observe
	propose, reachOutside, retrace, shareFixes, confirmBugs, confirmFlakes, examineFixes, // propose what is cheap
	consultModel, examineFixes, askOpinions, // have the model do the rest
	weighFixes, prove, weighBase, nameCauses, explainFailures, // prove
}

// offlineStages is all that is done with no deployment to run on.
var offlineStages = []stage{openBaseline, diagnose, weighBase}

func healProject(ctx context.Context, p *project.Project, o Options) (*Result, error) {
	j, err := newJob(p, o)
	if err != nil {
		return nil, err
	}
	todo := stages
	if p.HeadDown != nil {
		todo = offlineStages
	}
	for _, stage := range todo {
		if err := stage(ctx, j); err != nil {
			return nil, err
		}
	}
	return conclude(j)
}

func withProject[T any](ctx context.Context, o Options, do func(*project.Project) (*T, error)) (*T, error) {
	return project.With(ctx, o.project(), o.log(), do)
}

func (o Options) project() project.Options {
	return project.Options{
		Dir: o.Dir, URL: o.URL, BaseURL: o.BaseURL, App: o.App, BaseApp: o.BaseApp, Origins: o.Origins, Command: o.Command,
		Config: o.Config, Launch: o.Launch, Bases: o.Bases,
		Browser: o.Browser, Env: o.Env, Offline: func() bool { return CanDiagnose(o.Reports) },
	}
}

func (o Options) log() project.Log { return project.NewLog(o.Env, o.Model.Key, o.Progress) }
