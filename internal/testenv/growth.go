package testenv

import (
	"runtime"
	"syscall"
	"testing"
)

// Growth benchmarks some work at two sizes. It reports by what factor the CPU time and the allocated
// bytes grow, as cpu-x and bytes-x, and what they are at the larger size. Work that is linear in a size ten
// times as large has factors of about 10. prepare builds the input, which is not measured.
func Growth(b *testing.B, small, large int, prepare func(size int) (work func())) {
	b.Helper()
	lesser, greater := prepare(small), prepare(large)
	lesser() // what is set up on first use does not count
	var atSmall, atLarge cost
	for b.Loop() {
		// Both sizes run for about as long, so that they collect as much garbage.
		atSmall.add(b, lesser, large/small)
		atLarge.add(b, greater, 1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(atLarge.seconds/atSmall.seconds, "cpu-x")
	b.ReportMetric(atLarge.bytes/atSmall.bytes, "bytes-x")
	b.ReportMetric(atLarge.seconds*1000/float64(b.N), "cpu-ms")
	b.ReportMetric(atLarge.bytes/(1<<20)/float64(b.N), "MiB")
}

type cost struct{ seconds, bytes float64 }

// add adds the mean cost of some runs of work.
func (c *cost) add(b *testing.B, work func(), runs int) {
	runtime.GC()
	before := spent(b)
	for range runs {
		work()
	}
	after := spent(b)
	c.seconds += (after.seconds - before.seconds) / float64(runs)
	c.bytes += (after.bytes - before.bytes) / float64(runs)
}

// spent returns what the process has used so far.
func spent(b *testing.B) cost {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return cost{float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9, float64(memory.TotalAlloc)}
}
