package web

import (
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
)

// RunsPath is the pattern at which Runs must be mounted.
const RunsPath = "/runs/"

const runsPerPage = 50

// Runs returns the run pages. Without a password in settings, they only say how to turn them on.
func Runs(db *store.Store, settings config.Pages, log *slog.Logger) http.Handler {
	if settings.Password == "" {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			say(w, http.StatusNotFound, frame{Title: "The run pages are off"},
				"To turn them on, set DARN_PAGES_PASSWORD and start darn again.")
		})
	}
	pages := runPages{db, log}
	auth := newAuth(settings.Password, db, log)
	mux := http.NewServeMux()
	mux.Handle("GET /runs/{$}", auth.guard(pages.list))
	mux.Handle("GET /runs/{id}", auth.guard(pages.run))
	mux.HandleFunc("POST /runs/sign-out", auth.signOut)
	mux.HandleFunc("POST /runs/{$}", auth.signIn)
	mux.HandleFunc("POST /runs/{id}", auth.signIn)
	return http.NewCrossOriginProtection().Handler(mux)
}

type runPages struct {
	db  *store.Store
	log *slog.Logger
}

type listPage struct {
	frame
	Runs []store.ListedRun
	// Repo is the one repository that is listed, if any. Newer and Older are page numbers, or 0.
	Repo         string
	Newer, Older int
}

func (p runPages) list(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.FormValue("page"))
	number = min(max(number, 1), 1<<20)
	page := listPage{frame: frame{Title: "Runs", SignedIn: true}, Repo: r.FormValue("repo"), Newer: number - 1}
	runs, err := p.db.Runs.Recent(r.Context(), page.Repo, (number-1)*runsPerPage, runsPerPage+1)
	if err != nil {
		p.fail(w, err)
		return
	}
	page.Runs = runs
	if len(runs) > runsPerPage {
		page.Runs, page.Older = runs[:runsPerPage], number+1
	}
	page.Refresh = slices.ContainsFunc(page.Runs, func(run store.ListedRun) bool { return !run.State.Ended() })
	render(w, http.StatusOK, "runs", page)
}

type runPage struct {
	frame
	*store.RunRecord
	Exchanges []exchange
}

func (p runPages) run(w http.ResponseWriter, r *http.Request) {
	run, err := p.db.Runs.Get(r.Context(), r.PathValue("id"))
	switch {
	case errors.Is(err, store.ErrNoRun):
		say(w, http.StatusNotFound, frame{Title: "No such run", SignedIn: true},
			"The address is wrong, or the run is too old to be kept.")
	case err != nil:
		p.fail(w, err)
	default:
		render(w, http.StatusOK, "run",
			runPage{frame{
				Title: run.Repo + " · " + run.Branch, SignedIn: true, Refresh: !run.State.Ended(),
			}, run, exchanges(run.Transcript)})
	}
}

func (p runPages) fail(w http.ResponseWriter, err error) {
	p.log.Error("could not read the runs", "error", err)
	say(w, http.StatusInternalServerError, frame{Title: "The runs cannot be read", SignedIn: true},
		"The cause is in the server's log.")
}
