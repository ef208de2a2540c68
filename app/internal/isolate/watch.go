package isolate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/darn-ci/darn/config"
)

const watchEvery = 200 * time.Millisecond

// watch stops a sandbox that is over its limits, given its /proc. It samples, since a cgroup is not every user's to make.
func watch(ctx context.Context, proc *os.File, limits config.Sandbox, stop context.CancelCauseFunc) {
	for ticks := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if memory, threads := usage(proc); memory > limits.Memory {
			stop(overLimit(fmt.Sprintf("for using over %d MiB of memory (DARN_JOB_MEMORY)", limits.Memory>>20)))
		} else if threads > limits.Processes {
			stop(overLimit(fmt.Sprintf("for having over %d processes and threads (DARN_JOB_PROCESSES)", limits.Processes)))
		}
	}
}

// usage adds up a sandbox's threads, and its memory that no file backs, in bytes.
func usage(proc *os.File) (memory, threads int64) {
	processes, _ := filepath.Glob(fmt.Sprintf("/proc/self/fd/%d/[0-9]*/status", proc.Fd())) // the pattern is sound
	for _, name := range processes {
		status, _ := os.ReadFile(name) // it may have just ended
		for line := range strings.Lines(string(status)) {
			field, value, _ := strings.Cut(line, ":")
			n, _ := strconv.ParseInt(strings.Trim(value, " \t\nkB"), 10, 64)
			switch field {
			case "RssAnon", "RssShmem", "VmSwap":
				memory += n << 10
			case "Threads":
				threads += n
			}
		}
	}
	return memory, threads
}

// awaitEmpty waits for the kernel to kill what a sandbox's command left, so that nothing writes to its folders any more.
// The first process may stay as a zombie, if this machine's init does not reap it.
func awaitEmpty(proc *os.File) {
	for start := time.Now(); time.Since(start) < stopGrace; time.Sleep(5 * time.Millisecond) {
		if _, threads := usage(proc); threads <= 1 {
			return
		}
	}
}
