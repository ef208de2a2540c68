package jobs

import (
	"archive/zip"
	"bytes"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/internal/pgtest"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
	"github.com/darn-ci/darn/webhook"
)

// benchFixture returns a fixture whose stand-in does not spend the machine's time on validating.
func benchFixture(b *testing.B, database string) *fixture {
	github, err := githubtest.Start(b.TempDir(), nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = github.Close() }) // a killed client breaks off requests
	return stoppedFixture(b, github, database)
}

// BenchmarkKill9 kills the service 100 times, going round the stages. On PostgreSQL each kill waits out a lease, so
// it goes round once. Run it as -benchtime 1x.
func BenchmarkKill9(b *testing.B) {
	for _, tc := range []struct {
		name  string
		kills int
		// share is that of GitHub's answers which fail.
		share float64
	}{
		{"SQLite", 100, 0}, {"SQLite, GitHub failing", 100, 0.1},
		{"PostgreSQL", len(stages), 0}, {"PostgreSQL, GitHub failing", len(stages), 0.1},
	} {
		b.Run(tc.name, func(b *testing.B) {
			kills := tc.kills
			w := benchFixture(b, database(b))
			w.github.FailAtRandom(tc.share, 1)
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
	w := benchFixture(b, pgtest.New(b).Database(b))
	// The deliveries are stored by a service that works none of them.
	db, err := store.Open(b.Context(), w.settings.Database)
	w.check(err)
	defer db.Close()
	log := slog.New(slog.DiscardHandler)
	queue, err := New(b.Context(), db, nil, fakeRunner(w.dir), w.settings, log)
	w.check(err)
	endpoint := httptest.NewServer(webhook.Handler{Secret: w.github.WebhookSecret, Store: queue.Add, Log: log})
	defer endpoint.Close()
	w.github.SendWebhooksTo(endpoint.URL)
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
	w := benchFixture(b, database(b))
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

// BenchmarkArtifactMemory downloads and reads a report that lies beside a video of 4 MiB, and one beside 256 MiB.
func BenchmarkArtifactMemory(b *testing.B) {
	w := benchFixture(b, "")
	app, err := vcs.NewApp(w.github.URL, githubtest.AppID, w.github.PrivateKey)
	w.check(err)
	github := app.Client(w.repo.Repo)
	allocated := func(video int) float64 {
		run := w.repo.StartRun(onFeature)
		run.UploadRaw("results", w.zipWithVideo(video))
		dir, err := scratch.New()
		w.check(err)
		defer dir.Remove(slog.Default())

		var before, after runtime.MemStats
		f := &failure{run: vcs.Run{ID: run.ID}}
		runtime.ReadMemStats(&before)
		w.check(collector{github: github, dir: dir}.collect(b.Context(), []*failure{f}))
		runtime.ReadMemStats(&after)
		if !f.hasTests() {
			b.Fatalf("the report was not read: %v", f.problem)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	allocated(0) // gets the token and the connections
	for b.Loop() {
		small, large := allocated(4<<20), allocated(256<<20)
		b.ReportMetric(large/1e6, "MB-allocated-for-256MiB")
		b.ReportMetric(large/small, "times-that-for-4MiB")
	}
}

// zipWithVideo returns an artifact with a report, and a video of a size that does not compress.
func (w *fixture) zipWithVideo(size int) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string][]byte{"junit.xml": []byte(redReport), "video.webm": make([]byte, size)} {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		w.check(err)
		_, err = entry.Write(content)
		w.check(err)
	}
	w.check(archive.Close())
	return data.Bytes()
}
