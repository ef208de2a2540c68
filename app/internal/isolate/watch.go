package isolate

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/darn-ci/darn/internal/clock"
)

const (
	watchEvery = 200 * time.Millisecond
	// A job's files are counted this often, or more rarely if that would take over a tenth of the time.
	countEvery = time.Second
)

// watch stops a sandbox that is over one of its limits.
type watch struct {
	limits limits
	inside handedOver
	disk   *disk
	// inCgroup is set if the kernel keeps the limit on memory, and counts it better than a watch can.
	inCgroup bool
	stop     context.CancelCauseFunc
	// inMemoryFiles is the last count of the bytes in files that memfd_create has made.
	inMemoryFiles atomic.Int64
}

// run returns when ctx ends. Counting files can be slow, so it does not hold up the other checks.
func (w *watch) run(ctx context.Context) {
	var counting sync.WaitGroup
	defer counting.Wait()
	counting.Go(func() { w.countFiles(ctx) })
	for start := w.disk.room(); tick(ctx); {
		used := usageOf(w.inside.proc)
		switch {
		case used.threads > w.limits.processes:
			w.stop(w.limits.overProcesses())
		case !w.inCgroup && w.memory(used) > w.limits.memory:
			w.stop(w.limits.overMemory())
		case w.disk.room().runsOutSince(start):
			w.stop(errVolumeFull)
		}
	}
}

// memory returns a sandbox's, in bytes. What its processes map of shared memory is mostly the same as what it holds in
// files.
func (w *watch) memory(used usage) int64 {
	held := w.inMemoryFiles.Load() + segmentsSize(w.inside.segments)
	for _, dir := range w.inside.memoryDirs {
		held += tmpfsSize(dir)
	}
	return used.private + max(used.shared, held)
}

// countFiles counts sooner if the volumes have lost enough room to put the job over its limit.
func (w *watch) countFiles(ctx context.Context) {
	var due time.Time
	var before room
	var left int64
	for tick(ctx) {
		start, now := time.Now(), w.disk.room()
		if start.Before(due) && now.lostSince(before) <= left {
			continue
		}
		inMemory, onDisk := namelessFiles(w.inside.proc, w.disk.devices)
		w.inMemoryFiles.Store(inMemory)
		if before, left = now, w.limits.disk-onDisk-w.disk.used(ctx, w.limits.disk); left < 0 {
			w.stop(w.limits.overDisk())
		}
		due = start.Add(max(countEvery, 10*time.Since(start)))
	}
}

func tick(ctx context.Context) bool { return clock.Sleep(ctx, watchEvery) }
