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
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/pgtest"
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
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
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

// replica is a process that serves a world.
type replica struct {
	url string
	// kill is `kill -9`.
	kill func()
}

// spawn starts a replica, which gets the webhooks from now on. With no leaseLife it has the real one.
func (w *world) spawn(leaseLife time.Duration) replica {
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
func (w *world) branchOff(branch string) {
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
func (w *world) awaitRepair(repo *githubtest.Repo, branch string) {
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
func (w *world) killAt(stage, branch string, r replica, leaseLife time.Duration) (replica, time.Duration) {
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
func (w *world) expectOneOfEach(repos []*githubtest.Repo, branches []string, replicas ...replica) {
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
	for _, stage := range []string{"acknowledged", "healing", "POST /pulls", "POST /issues/{issue_number}/comments"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			w := stillWorld(t, githubtest.New(t), postgres.Database(t))
			r, _ := w.killAt(stage, "killed", w.spawn(testLeaseLife), testLeaseLife)
			w.expectOneOfEach([]*githubtest.Repo{w.repo}, []string{"killed"}, r)
		})
	}
}

// failMany fails n new branches.
func (w *world) failMany(n int) (branches []string) {
	for i := range n {
		branches = append(branches, fmt.Sprint("change-", i))
		w.branchOff(branches[i])
		w.fail(branches[i])
	}
	return branches
}

func TestJobsOutlastAGitHubThatFailsAtRandom(t *testing.T) {
	t.Parallel()
	w := stillWorld(t, githubtest.New(t), postgres.Database(t))
	w.github.FailAtRandom(0.1, 1)
	r := w.spawn(testLeaseLife)
	branches := w.failMany(3)
	for _, branch := range branches {
		w.awaitRepair(w.repo, branch)
	}
	w.expectOneOfEach([]*githubtest.Repo{w.repo}, branches, r)
}

// ownPostgres starts a server that no other test uses.
func ownPostgres(t testing.TB) *pgtest.Server {
	server, err := pgtest.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestReplicasOutlastTheirDatabasesCrash(t *testing.T) {
	if postgres == nil {
		t.Skip("it runs with the tests on PostgreSQL, which follow")
	}
	t.Parallel()
	server := ownPostgres(t)
	w := stillWorld(t, githubtest.New(t), server.Database(t))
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

// benchWorld returns a world whose stand-in does not spend the machine's time on validating.
func benchWorld(b *testing.B, database string) *world {
	github, err := githubtest.Start(b.TempDir(), nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = github.Close() }) // a killed client breaks off requests
	return stillWorld(b, github, database)
}

// BenchmarkKill9 kills the service 100 times, going round the stages. On PostgreSQL each kill waits out a lease, so
// it goes round once. Run it as -benchtime 1x.
func BenchmarkKill9(b *testing.B) {
	kills := 100
	if postgres != nil {
		kills = len(stages)
	}
	for name, share := range map[string]float64{"GitHub well": 0, "GitHub failing": 0.1} {
		b.Run(name, func(b *testing.B) {
			w := benchWorld(b, postgres.Database(b))
			w.github.FailAtRandom(share, 1)
			r, branches, took := w.spawn(0), make([]string, kills), make([]time.Duration, kills)
			for b.Loop() {
				for i := range kills {
					branches[i] = fmt.Sprint("change-", i)
					r, took[i] = w.killAt(stages[i%len(stages)], branches[i], r, 0)
				}
			}
			b.ReportMetric(float64(kills), "kills")
			w.expectOneOfEach([]*githubtest.Repo{w.repo}, branches, r)
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds(), "median-s-to-deliver")
			b.ReportMetric(took[len(took)-1].Seconds(), "max-s-to-deliver")
		})
	}
}

// BenchmarkDrain has 3 replicas work off 1,000 repairs for 50 installations, and kills one of them a third of the
// way through. Run it as -benchtime 1x.
func BenchmarkDrain(b *testing.B) {
	const installations, each = 50, 20
	if postgres == nil {
		b.Skip("it runs with the benchmarks on PostgreSQL, which follow")
	}
	w := benchWorld(b, ownPostgres(b).Database(b))
	// The deliveries are stored by a service that works none of them.
	db, err := store.Open(b.Context(), w.settings.Database)
	w.check(err)
	defer db.Close()
	log := slog.New(slog.DiscardHandler)
	queue, err := New(b.Context(), db, nil, fakeRunner(w.dir), w.settings, log)
	w.check(err)
	door := httptest.NewServer(webhook.Handler{Secret: w.github.WebhookSecret, Store: queue.Add, Log: log})
	defer door.Close()
	w.github.SendWebhooksTo(door.URL)
	var repos []*githubtest.Repo
	var branches []string
	for i := range installations {
		w.addRepo(fmt.Sprint("team-", i), "shop")
		repos, branches = append(repos, w.repo), w.failMany(each)
	}
	w.store = db
	finished := func(n int) {
		for w.count("repairs WHERE finished_at IS NOT NULL") < n {
			time.Sleep(time.Second)
		}
	}
	for b.Loop() {
		replicas := []replica{w.spawn(0), w.spawn(0), w.spawn(0)}
		finished(installations * each / 3)
		replicas[0].kill()
		finished(installations * each)
	}
	w.expectOneOfEach(repos, branches)
	b.ReportMetric(float64(len(w.calls())), "heals")
	b.ReportMetric(installations*each/b.Elapsed().Seconds(), "repairs/s")
}

// BenchmarkJobCost counts what a repair that has nothing to wait for asks of GitHub.
func BenchmarkJobCost(b *testing.B) {
	w := benchWorld(b, postgres.Database(b))
	var reads, writes atomic.Int32
	w.github.Observe(func(operation string) {
		if strings.HasPrefix(operation, "GET") {
			reads.Add(1)
		} else {
			writes.Add(1)
		}
	})
	w.spawn(0)
	for i := 0; b.Loop(); i++ {
		branch := fmt.Sprint("change-", i)
		w.branchOff(branch)
		w.fail(branch)
		w.awaitRepair(w.repo, branch)
	}
	b.ReportMetric(float64(reads.Load())/float64(b.N), "reads/job")
	b.ReportMetric(float64(writes.Load())/float64(b.N), "writes/job")
}
