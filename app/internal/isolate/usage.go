package isolate

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/darn-ci/darn/app/internal/scratch"
)

// usage is what a sandbox's processes have. The memory is that which no file on disk backs, in bytes.
type usage struct{ threads, private, shared int64 }

// inEachProcess returns the paths that fit a pattern in the folder of each process of a sandbox, given its /proc.
func inEachProcess(proc *os.File, pattern string) []string {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/self/fd/%d/[0-9]*/%s", proc.Fd(), pattern)) // the patterns are sound
	return paths
}

func usageOf(proc *os.File) (u usage) {
	for _, name := range inEachProcess(proc, "status") {
		status, _ := os.ReadFile(name) // it may have just ended
		for line := range strings.Lines(string(status)) {
			field, value, _ := strings.Cut(line, ":")
			n, _ := strconv.ParseInt(strings.Trim(value, " \t\nkB"), 10, 64)
			switch field {
			case "RssAnon", "VmSwap", "VmPTE":
				u.private += n << 10
			case "RssShmem":
				u.shared += n << 10
			case "Threads":
				u.threads += n
			}
		}
	}
	return u
}

// namelessFiles adds up the open files that no folder lists: those in memory, and deleted ones on some devices.
func namelessFiles(proc *os.File, devices []uint64) (inMemory, onDisk int64) {
	seen := map[scratch.FileID]bool{}
	for _, descriptor := range inEachProcess(proc, "fd/*") {
		info, err := os.Stat(descriptor)
		if err != nil || !info.Mode().IsRegular() || info.Sys().(*syscall.Stat_t).Nlink > 0 ||
			seen[scratch.IDOf(info)] {
			continue
		}
		id := scratch.IDOf(info)
		seen[id] = true
		if slices.Contains(devices, id.Device) {
			onDisk += scratch.Taken(info)
		} else if name, _ := os.Readlink(descriptor); strings.HasPrefix(name, "/memfd:") {
			inMemory += scratch.Taken(info)
		}
	}
	return inMemory, onDisk
}

// inodeMemory is about what the kernel needs, in bytes, for a file of a tmpfs that is empty.
const inodeMemory = 1 << 10

// tmpfsSize returns the memory, in bytes, that the files of a tmpfs take.
func tmpfsSize(dir *os.File) int64 {
	var s syscall.Statfs_t
	if syscall.Fstatfs(int(dir.Fd()), &s) != nil {
		return 0
	}
	return int64(s.Blocks-s.Bfree)*int64(os.Getpagesize()) + int64(s.Files-s.Ffree)*inodeMemory
}

// segmentsSize returns the bytes in System V shared memory, given a sandbox's /proc/sysvipc/shm.
func segmentsSize(table *os.File) (size int64) {
	text, _ := io.ReadAll(io.NewSectionReader(table, 0, 1<<20)) // what has been read still counts
	for line := range strings.Lines(string(text)) {
		// The last two columns are what is resident and what is swapped. In the heading they are no numbers.
		fields := strings.Fields(line)
		for _, field := range fields[max(len(fields)-2, 0):] {
			n, _ := strconv.ParseInt(field, 10, 64)
			size += n
		}
	}
	return size
}

// awaitEmpty waits for the kernel to kill what a sandbox's command left, so that nothing writes to its folders any
// more. The first process may stay as a zombie, if this machine's init does not reap it.
func awaitEmpty(proc *os.File) {
	for start := time.Now(); time.Since(start) < stopGrace && usageOf(proc).threads > 1; {
		time.Sleep(5 * time.Millisecond)
	}
}
