package app

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// served is the real binary, serving on SQLite.
type served struct {
	github   *githubtest.Server
	process  *exec.Cmd
	url, dir string
}

// startServing starts the binary that is "linked" by the compiler, or "copied" as by an install.
func startServing(b *testing.B, binary string) served {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	s := served{dir: b.TempDir()}
	must(exec.Command("go", "build", "-o", filepath.Join(s.dir, "linked"), testenv.Root(b)).Run())
	must(exec.Command("cp", filepath.Join(s.dir, "linked"), filepath.Join(s.dir, "copied")).Run())
	var err error
	s.github, err = githubtest.Start(b.TempDir(), nil)
	must(err)
	b.Cleanup(func() { _ = s.github.Close() })
	must(os.WriteFile(filepath.Join(s.dir, "key.pem"), s.github.PrivateKey, 0o600))
	s.process = exec.Command("./"+binary, "serve")
	s.process.Dir, s.process.Env = s.dir, append(os.Environ(),
		fmt.Sprint("DARN_APP_ID=", githubtest.AppID), "DARN_PRIVATE_KEY_FILE=key.pem", "DARN_WEBHOOK_SECRET="+s.github.WebhookSecret,
		"DARN_GITHUB_URL="+s.github.URL, "DARN_LISTEN=127.0.0.1:0", "DARN_METRICS_LISTEN=127.0.0.1:0", "DARN_SANDBOX=none")
	log, err := s.process.StderrPipe()
	must(err)
	must(s.process.Start())
	b.Cleanup(func() { _, _ = s.process.Process.Signal(syscall.SIGKILL), s.process.Wait() })
	for lines := bufio.NewScanner(log); s.url == "" && lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "address="); found {
			s.url = "http://" + address
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return s
}

// memory returns a figure of the service's status, in MB.
func (s served) memory(b *testing.B, name string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	m := regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)
	if m == nil {
		b.Fatal("the service is not running, or this is not Linux")
	}
	kib, _ := strconv.ParseFloat(string(m[1]), 64)
	return kib * 1024 / 1e6
}

// BenchmarkIdleService reads its memory 30 seconds after the start. Most of that is pages of the binary, and how
// many of them Linux maps depends on how the file came into its cache.
func BenchmarkIdleService(b *testing.B) {
	for _, binary := range []string{"copied", "linked"} {
		b.Run(binary, func(b *testing.B) {
			s := startServing(b, binary)
			for b.Loop() {
				time.Sleep(30 * time.Second)
			}
			b.ReportMetric(s.memory(b, "VmRSS"), "MB")
			b.ReportMetric(s.memory(b, "RssFile"), "MB-of-its-binary")
		})
	}
}

// BenchmarkDeliveries has 20 senders deliver 2,000 failed checks, which the service starts on meanwhile. It then
// kills the service and counts what is stored. Run it as -benchtime 1x.
func BenchmarkDeliveries(b *testing.B) {
	const senders, each = 20, 100
	s := startServing(b, "copied")
	repo := s.github.AddRepo("acme", "shop")
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: senders}}
	send := func(n int) time.Duration {
		body := fmt.Sprintf(`{"action":"completed","check_run":{"conclusion":"failure","check_suite":{"id":%d},"output":{"text":%q}},"installation":{"id":%d},
			"repository":{"id":%d,"name":"shop","owner":{"login":"acme"}}}`, n+1, strings.Repeat("x", 10_000), repo.Installation, repo.ID)
		mac := hmac.New(sha256.New, []byte(s.github.WebhookSecret))
		mac.Write([]byte(body))
		req, _ := http.NewRequest(http.MethodPost, s.url+"/webhook", strings.NewReader(body))
		req.Header = http.Header{"X-Github-Event": {"check_run"}, "X-Github-Delivery": {fmt.Sprint(n)}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
		start := time.Now()
		resp, err := client.Do(req)
		if err != nil || resp.Body.Close() != nil || resp.StatusCode != http.StatusAccepted {
			b.Errorf("delivery %d: %v, %v", n, resp, err)
		}
		return time.Since(start)
	}
	took := make([]time.Duration, senders*each)
	for b.Loop() {
		var sending sync.WaitGroup
		for sender := range senders {
			sending.Go(func() {
				for n := sender * each; n < (sender+1)*each; n++ {
					took[n] = send(n)
				}
			})
		}
		sending.Wait()
	}
	_, _ = s.process.Process.Signal(syscall.SIGKILL), s.process.Wait()
	db, err := store.Open(b.Context(), filepath.Join(s.dir, "darn.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	var stored int
	if err := db.DB.QueryRow(`SELECT count(*) FROM events`).Scan(&stored); stored != len(took) {
		b.Errorf("%d are stored: %v", stored, err)
	}
	slices.Sort(took)
	b.ReportMetric(float64(stored), "stored")
	b.ReportMetric(took[len(took)/2].Seconds(), "p50-s")
	b.ReportMetric(took[len(took)*99/100].Seconds(), "p99-s")
}
