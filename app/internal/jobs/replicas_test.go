package jobs

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/pgtest"
	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
	"github.com/darn-ci/darn/webhook"
)

// replicaVariable holds a replicaSetup, and makes the test binary a service that can be killed.
const replicaVariable = "DARN_TEST_REPLICA"

type replicaSetup struct {
	Settings  config.Service
	Dir       string
	LeaseLife time.Duration
}

// serveAsReplica prints its address, and serves until it is killed or its standard input ends.
func serveAsReplica() {
	var setup replicaSetup
	must(json.Unmarshal([]byte(os.Getenv(replicaVariable)), &setup))
	ctx, s, log := context.Background(), setup.Settings, slog.New(slog.NewTextHandler(os.Stderr, nil))
	db, err := store.Open(ctx, s.Database)
	must(err)
	app, err := vcs.NewApp(s.GitHubURL, githubtest.AppID, s.PrivateKey)
	must(err)
	queue, err := New(ctx, db, app, fakeRunner(setup.Dir), s, log)
	must(err)
	if setup.LeaseLife > 0 {
		queue.leaseLife = setup.LeaseLife
	}
	_, err = queue.Start(ctx)
	must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	go func() {
		must(http.Serve(listener, webhook.Handler{Secret: s.WebhookSecret, Store: queue.Add, Log: log}))
	}()
	fmt.Println("http://" + listener.Addr().String())
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// replica is a process that serves a fixture.
type replica struct {
	url string
	// kill is `kill -9`.
	kill func()
}

// spawn starts a replica, which gets the webhooks from now on. With no leaseLife it has the real one.
func (w *fixture) spawn(leaseLife time.Duration) replica {
	s := w.settings
	s.GitHubURL, s.PrivateKey, s.WebhookSecret = w.github.URL, w.github.PrivateKey, w.github.WebhookSecret
	setup, err := json.Marshal(replicaSetup{s, w.dir, leaseLife})
	w.check(err)
	var log bytes.Buffer
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), replicaVariable+"="+string(setup), "TMPDIR="+w.dir), &log
	_, err = cmd.StdinPipe()
	w.check(err)
	out, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	r := replica{kill: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGKILL)
		_ = cmd.Wait()
	})}
	w.t.Cleanup(func() {
		r.kill()
		if w.t.Failed() || strings.Contains(log.String(), "DATA RACE") {
			w.t.Errorf("a replica's log ends:\n%s", log.Bytes()[max(0, log.Len()-5000):])
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	w.check(err)
	r.url = strings.TrimSpace(line)
	w.github.SendWebhooksTo(r.url)
	return r
}

// branchOff opens a pull request from a new branch, whose tests are yet to fail.
func (w *fixture) branchOff(branch string) {
	w.repo.Push(branch, "Rename the button", files{"web/app.html": `<button data-testid="buy">` + branch + "\n"})
	w.repo.OpenPull(githubtest.Pull{Head: branch, Base: "main"})
}

// tally counts what darn has made for a branch of a repository: pull requests, comments, checks, and checks that have ended.
func tally(repo *githubtest.Repo, branch string) (n [4]int) {
	for _, p := range repo.Pulls() {
		if p.Base == branch {
			n[0]++
		} else if p.Head == branch {
			n[1] += len(p.Comments)
		}
	}
	sha := repo.Head(branch)
	for _, check := range repo.Checks() {
		if check.SHA == sha {
			n[2]++
			if strings.HasPrefix(check.Output.Title, "1 test repaired") {
				n[3]++
			}
		}
	}
	return n
}

var oneOfEach = [4]int{1, 1, 1, 1}

// awaitRepair waits for the last thing that a job does.
func (w *fixture) awaitRepair(repo *githubtest.Repo, branch string) {
	w.t.Helper()
	w.until("the repair of "+branch+" is delivered", func() bool { return tally(repo, branch)[3] > 0 })
}

// stages are the moments at which a job is killed: when it has been acknowledged, while the tests run, and when
// each of these requests has taken effect and is not yet answered.
var stages = []string{
	"acknowledged", "GET /actions/runs", "GET /actions/artifacts/{artifact_id}/{archive_format}", "POST /check-runs", "healing",
	"POST /git/commits", "POST /git/refs", "POST /pulls", "POST /issues/{issue_number}/comments", "PATCH /check-runs/{check_run_id}",
}

// killAt fails a new branch, kills the replica at a stage of its job, and returns the next replica and how long the job then took.
func (w *fixture) killAt(stage, branch string, r replica, leaseLife time.Duration) (replica, time.Duration) {
	var killed atomic.Bool
	w.github.Observe(func(operation string) {
		if strings.Replace(operation, "/repos/{owner}/{repo}", "", 1) == stage && !killed.Load() {
			r.kill()
			killed.Store(true)
		}
	})
	heals := len(w.calls())
	if stage == "healing" {
		w.write("extra", `while kill -0 $PPID; do sleep 0.05; done`)
	}
	w.branchOff(branch)
	w.fail(branch)
	w.until("the job is at "+stage, func() bool {
		return killed.Load() || stage == "acknowledged" || (stage == "healing" && len(w.calls()) > heals)
	})
	r.kill()
	w.github.Observe(nil)
	w.write("extra", "")
	start, r := time.Now(), w.spawn(leaseLife)
	w.awaitRepair(w.repo, branch)
	return r, time.Since(start)
}

// expectOneOfEach ends the replicas once their jobs have, and checks what they have made for the branches of some repositories.
func (w *fixture) expectOneOfEach(repos []*githubtest.Repo, branches []string, replicas ...replica) {
	w.t.Helper()
	if !config.IsPostgres(w.settings.Database) { // only one process can open it
		replicas[0].kill()
		w.start()
	} else {
		db, err := store.Open(w.t.Context(), w.settings.Database)
		w.check(err)
		defer db.Close()
		w.store = db
	}
	w.settle()
	for _, repo := range repos {
		for _, branch := range branches {
			if got := tally(repo, branch); got != oneOfEach {
				w.t.Errorf("%s has %v pull requests, comments, checks and ended checks", branch, got)
			}
		}
	}
	if n := w.count("repairs WHERE summary LIKE '1 test repaired%'"); n != len(repos)*len(branches) {
		w.t.Errorf("%d repairs have finished", n)
	}
}

func TestAJobSurvivesKill9(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, stage := range []string{"acknowledged", "healing", "POST /pulls", "POST /issues/{issue_number}/comments"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			w := stoppedFixture(t, githubtest.New(t), database(t))
			r, _ := w.killAt(stage, "killed", w.spawn(testLeaseLife), testLeaseLife)
			w.expectOneOfEach([]*githubtest.Repo{w.repo}, []string{"killed"}, r)
		})
	}
}

// failMany fails n new branches.
func (w *fixture) failMany(n int) (branches []string) {
	for i := range n {
		branches = append(branches, fmt.Sprint("change-", i))
		w.branchOff(branches[i])
		w.fail(branches[i])
	}
	return branches
}

func TestJobsOutlastAGitHubThatFailsAtRandom(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	w := stoppedFixture(t, githubtest.New(t), database(t))
	w.github.FailAtRandom(0.1, 1)
	r := w.spawn(testLeaseLife)
	branches := w.failMany(3)
	for _, branch := range branches {
		w.awaitRepair(w.repo, branch)
	}
	w.expectOneOfEach([]*githubtest.Repo{w.repo}, branches, r)
}

func TestReplicasOutlastTheirDatabasesCrash(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	w := stoppedFixture(t, githubtest.New(t), server.Database(t))
	replicas := []replica{w.spawn(testLeaseLife), w.spawn(testLeaseLife)}
	release := w.holdHeal()
	branches := w.failMany(3)
	w.until("both replicas work", func() bool { return len(w.calls()) == 3 })
	server.Crash()
	release()
	time.Sleep(2 * time.Second)
	w.check(server.Resume())
	for _, branch := range branches {
		w.awaitRepair(w.repo, branch)
	}
	w.expectOneOfEach([]*githubtest.Repo{w.repo}, branches, replicas...)
}
