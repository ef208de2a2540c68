package isolate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/config"
)

// Each job here takes a small, fixed amount and then ends, so that a limit which fails does the machine no harm.

// limited returns a sandbox with one limit set as the operator sets it, as in "DARN_JOB_DISK=8M".
func limited(t *testing.T, setting, script string) (Runner, Job) {
	t.Helper()
	runner, job := sandboxed(t, generousLimits(), script)
	name, value, _ := strings.Cut(setting, "=")
	settings, err := config.SandboxFromEnv(func(asked string) string {
		return map[string]string{name: value, "DARN_CACHE": t.TempDir()}[asked]
	})
	must(t, err)
	runner.Sandbox.(*Bubblewrap).settings, job.Repo = settings, 1
	return runner, job
}

func python(code string) string { return "python3 -c 'import ctypes, os, time\n" + code + "'" }

func TestAJobOverALimitIsStopped(t *testing.T) {
	const (
		memory, overMemory = "DARN_JOB_MEMORY=48M", "for using over 48 MiB of memory"
		disk, overDisk     = "DARN_JOB_DISK=8M", "for using over 8 MiB of disk"
		threeFiles         = "for i in 1 2 3; do head -c 4M /dev/urandom > $dir/$i; done"
		hold               = "\ntime.sleep(20)"
	)
	for name, tc := range map[string]struct{ setting, script, cause string }{
		"heap":              {memory, python(`a = b"x" * 80_000_000` + hold), overMemory},
		"tmpfs":             {memory, "head -c 40M /dev/zero | tee /tmp/a > /dev/shm/a; sleep 20", overMemory},
		"memory file":       {memory, python(memoryFile + hold), overMemory},
		"System V segments": {memory, python(detachedSegments + hold), overMemory},
		"processes": {"DARN_JOB_PROCESSES=40", "for i in $(seq 44); do sleep 20 & done; wait",
			"for having over 40 processes and threads"},
		"checkout":       {disk, "dir=.; " + threeFiles + "; sleep 20", overDisk},
		"ending at once": {disk, "dir=$TMPDIR; " + threeFiles, overDisk},
		"cache":          {disk, "dir=$npm_config_cache; mkdir $dir; " + threeFiles + "; sleep 20", overDisk},
		"closed folder":  {disk, "dir=a; mkdir a; chmod 300 a; " + threeFiles + "; sleep 20", overDisk},
		"empty files":    {disk, "seq 2500 | xargs touch; sleep 20", overDisk},
		"deleted files":  {disk, python(deletedFiles + hold), overDisk},
		"output":         {"", "head -c 80M /dev/zero; sleep 20", "for printing over 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, job := limited(t, tc.setting, tc.script+succeed)
			_, err := runner.Heal(t.Context(), job)
			_, failed := errors.AsType[*Failure](err)
			if !failed || !strings.HasPrefix(err.Error(), "darn heal was stopped "+tc.cause) {
				t.Fatalf("got %#v", err)
			}
			cache := cacheOf(runner.Sandbox.(*Bubblewrap).settings.Cache, job.Repo)
			for _, dir := range []string{job.Checkout, job.Scratch, cache} {
				if _, err := os.Stat(dir); err == nil && tc.setting == disk {
					t.Errorf("%s still takes room", dir)
				}
			}
		})
	}
	t.Run("time", func(t *testing.T) {
		t.Parallel()
		runner, job := sandboxed(t, generousLimits(), "")
		c := jobSandbox{Bubblewrap: runner.Sandbox.(*Bubblewrap), job: job}
		sleep := process{argv: []string{"sleep", "600"}, dir: job.Suite, env: runner.Environ, timeout: time.Second}
		err := sleep.run(t.Context(), c.launch)
		if !strings.HasPrefix(fmt.Sprint(err), "sleep 600 was stopped after") {
			t.Errorf("got %v", err)
		}
	})
}

const detachedSegments = `c = ctypes.CDLL(None); c.shmat.restype = ctypes.c_void_p
for _ in range(10):
    at = ctypes.c_void_p(c.shmat(c.shmget(0, 8 << 20, 0o600), None, 0))
    ctypes.memset(at, 1, 8 << 20); c.shmdt(at)`

const deletedFiles = `for _ in range(3):
    f = os.open("a", os.O_CREAT | os.O_WRONLY); os.remove("a"); os.write(f, os.urandom(4 << 20))`

const memoryFile = `f = os.memfd_create("a")
for _ in range(80): os.write(f, b"x" * 2**20)`

func TestTheKernelRefusesProcessesPastTheLimit(t *testing.T) {
	t.Parallel()
	runner, job := limited(t, "DARN_JOB_PROCESSES=30",
		"for i in $(seq 100); do sleep 20 & echo $i >> started; done"+succeed)
	_, err := runner.Heal(t.Context(), job)
	if started := strings.Count(read(t, job.Suite, "started"), "\n"); started > 40 {
		t.Errorf("it started %d processes", started)
	}
	if !strings.Contains(fmt.Sprint(err), "30 processes and threads (DARN_JOB_PROCESSES)") {
		t.Errorf("got %#v", err)
	}
}

func TestTheKernelRefusesAProcessFarTooMuchMemory(t *testing.T) {
	t.Parallel()
	// The memory is never touched, so it costs nothing if it is granted.
	runner, job := limited(t, "DARN_JOB_MEMORY=48M",
		python("import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)")+" || exit 2"+succeed)
	_, err := runner.Heal(t.Context(), job)
	if !strings.Contains(fmt.Sprint(err), "48 MiB of memory (DARN_JOB_MEMORY)") {
		t.Errorf("got %#v", err)
	}
}

func TestAJobIsNotChargedForLinksHolesOrTheCacheThatItFinds(t *testing.T) {
	t.Parallel()
	runner, job := limited(t, "DARN_JOB_DISK=8M",
		"head -c 5M /dev/urandom > a; ln a b; ln -s /usr c; truncate -s 7M d; echo > /dev/stderr || exit 2"+succeed)
	cache := cacheOf(runner.Sandbox.(*Bubblewrap).settings.Cache, job.Repo)
	must(t, errors.Join(os.MkdirAll(cache, 0o700),
		os.WriteFile(filepath.Join(cache, "old"), []byte(strings.Repeat("a", 9<<20)), 0o600)))
	_, err := runner.Heal(t.Context(), job)
	must(t, err)
}

func TestOnlyAVolumeThatShrinksIntoItsReserveStopsJobs(t *testing.T) {
	free := func(bytes, files int64) room {
		return room{scratch.Room{Bytes: bytes, Files: files, ReservedBytes: 100, ReservedFiles: 10}}
	}
	for i, tc := range []struct {
		before, now room
		want        bool
	}{
		{free(900, 90), free(100, 10), false},
		{free(900, 90), free(99, 90), true},
		{free(900, 90), free(900, 9), true},
		{free(50, 5), free(50, 5), false},
	} {
		if tc.now.runsOutSince(tc.before) != tc.want {
			t.Errorf("case %d: want %v", i, tc.want)
		}
	}
}

func TestACgroupsEventsNameTheLimit(t *testing.T) {
	l := limits{memory: 1 << 30, processes: 9}
	for _, tc := range []struct {
		oom, killed, refused int
		want                 error
	}{
		{0, 0, 0, nil},
		{1, 3, 0, l.overMemory()},
		{0, 1, 0, nil}, // the machine has run out, and not the job
		{0, 0, 10, l.overProcesses()},
	} {
		group := cgroup(writeFiles(t, map[string]string{
			"memory.events": fmt.Sprintf("max 7\noom %d\noom_kill %d\n", tc.oom, tc.killed),
			"pids.events":   "max " + strconv.Itoa(tc.refused),
		}))
		if got := group.hit(l); !errors.Is(got, tc.want) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}
