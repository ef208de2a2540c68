package isolate

import (
	"fmt"
	"regexp"

	"github.com/darn-ci/darn/config"
)

// exhausted is the cause with which a job is stopped for taking too much of the machine.
type exhausted string

func (e exhausted) Error() string { return "was stopped " + string(e) }

// errVolumeFull is no fault of one job: each that writes is stopped, so that the service can go on.
const errVolumeFull = exhausted("as the disk of darn's server is nearly full")

// limits is what one job may take. Memory and disk are in bytes, and processes counts threads too.
type limits struct{ memory, processes, disk int64 }

func limitsOf(s config.Sandbox) limits { return limits{s.Memory, s.Processes, s.Disk} }

func (l limits) overMemory() error {
	return exhausted(fmt.Sprintf("for using over %d MiB of memory (DARN_JOB_MEMORY)", l.memory>>20))
}

func (l limits) overProcesses() error {
	return exhausted(fmt.Sprintf("for having over %d processes and threads (DARN_JOB_PROCESSES)", l.processes))
}

func (l limits) overDisk() error {
	return exhausted(fmt.Sprintf("for using over %d MiB of disk (DARN_JOB_DISK)", l.disk>>20))
}

const (
	// maxFile is the size in bytes of the largest file that a job can write.
	maxFile = 4 << 30
	// spareProcesses lets a job stay just over its limit, so that the watch sees it there and can name the cause.
	spareProcesses = 8
	// untouchedMemory is what a runtime such as the JVM may map, in bytes, beyond the memory that it uses.
	untouchedMemory = 2 << 30
	// podProcesses is high because the kernel counts those of every pod on the node that runs as the same user.
	podProcesses = 16384
)

// ceilings are the resource limits by which the kernel refuses a sandbox's requests.
type ceilings struct {
	// Processes is for the whole sandbox. Data is the private memory of one process, and File the size of one file.
	Processes, Data, File uint64
}

func (l limits) ceilings() ceilings {
	return ceilings{
		Processes: uint64(l.processes + spareProcesses), Data: uint64(l.memory + untouchedMemory),
		File: uint64(min(l.disk, maxFile)),
	}
}

// A resource limit leaves no trace but what the refused program says.
var (
	refusedProcess = regexp.MustCompile(`(?i)(cannot|can't|vfork:) fork|fork: (retry|resource)|` +
		`spawn\w* (\S+ )?EAGAIN|pthread_create|` +
		`(unable to create|failed to create new|can't start new) (native |OS )?thread`)
	refusedMemory = regexp.MustCompile(`(?i)cannot allocate memory|allocation failed|\bMemoryError|bad_alloc`)
	refusedDisk   = regexp.MustCompile(`(?i)file size limit exceeded|file too large|no space left on device`)
)

// explain adds to a failure the limit that its output points to, if there is one.
func (l limits) explain(f *Failure) {
	var limit string
	switch {
	case f.Exhausted:
		return
	case refusedProcess.MatchString(f.Log):
		limit = fmt.Sprintf("%d processes and threads (DARN_JOB_PROCESSES)", l.processes)
	case refusedMemory.MatchString(f.Log):
		limit = fmt.Sprintf("%d MiB of memory (DARN_JOB_MEMORY)", l.memory>>20)
	case refusedDisk.MatchString(f.Log):
		limit = fmt.Sprintf("%d MiB for one file, or of %d MiB in /tmp or /dev/shm", l.ceilings().File>>20,
			sharedMemory>>20)
	default:
		return
	}
	f.Cause, f.Exhausted = f.Cause+", probably at its limit of "+limit, true
}
