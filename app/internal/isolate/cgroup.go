package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	cgroupMount = "/sys/fs/cgroup"
	// serviceCgroup is where the service moves to, since a cgroup that limits its children can hold no process itself.
	serviceCgroup = "darn-service"
)

// cgroup is a folder of the cgroup v2 hierarchy.
type cgroup string

// delegatedCgroup returns the cgroup in which jobs can get their own, or "" if the service has not been given one.
func delegatedCgroup() (cgroup, error) {
	list, _ := os.ReadFile("/proc/self/cgroup") // a kernel may have none
	_, path, _ := strings.Cut("\n"+string(list), "\n0::")
	path, _, _ = strings.Cut(path, "\n")
	own := cgroup(filepath.Join(cgroupMount, path))
	if filepath.Base(path) == serviceCgroup {
		return cgroup(filepath.Dir(string(own))), nil
	}
	if !own.isDelegated() {
		return "", nil
	}
	service, err := own.child(serviceCgroup)
	if err == nil {
		err = errors.Join(service.set("cgroup.procs", os.Getpid()), own.set("cgroup.subtree_control", "+memory +pids"))
	}
	return own, err
}

// isDelegated reports whether a cgroup is this process's to manage, with the controllers that jobs need. Root can write
// to any, so for root only systemd's mark counts.
func (c cgroup) isDelegated() bool {
	controllers := c.get("cgroup.controllers")
	if c.get("cgroup.procs") != strconv.Itoa(os.Getpid()) || !strings.Contains(controllers, "memory") ||
		!strings.Contains(controllers, "pids") {
		return false
	}
	if os.Geteuid() != 0 {
		return unix.Access(filepath.Join(string(c), "cgroup.subtree_control"), unix.W_OK) == nil
	}
	_, err := unix.Getxattr(string(c), "trusted.delegate", nil)
	return err == nil
}

func (c cgroup) child(name string) (cgroup, error) {
	dir := filepath.Join(string(c), name)
	return cgroup(dir), os.MkdirAll(dir, 0o755)
}

func (c cgroup) get(name string) string {
	data, _ := os.ReadFile(filepath.Join(string(c), name)) // what a cgroup lacks reads as empty
	return strings.TrimSpace(string(data))
}

func (c cgroup) set(name string, value any) error {
	file, err := os.OpenFile(filepath.Join(string(c), name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(file, value)
	return errors.Join(err, file.Close())
}

// jobCgroup holds the limits of one sandbox. Its processes are in a child, from which they cannot reach those.
type jobCgroup struct {
	cgroup
	inner *os.File
}

// confine makes a cgroup with limits, and has a command start in it.
func (c cgroup) confine(attributes *syscall.SysProcAttr, l limits) (_ *jobCgroup, err error) {
	dir, err := os.MkdirTemp(string(c), "job")
	if err != nil {
		return nil, err
	}
	j := &jobCgroup{cgroup: cgroup(dir)}
	noSwap := j.set("memory.swap.max", 0)
	if errors.Is(noSwap, fs.ErrNotExist) { // the kernel has no swap
		noSwap = nil
	}
	inner, err := j.child("sandbox")
	err = errors.Join(err, noSwap, j.set("memory.max", l.memory), j.set("memory.oom.group", 1),
		j.set("pids.max", l.processes), j.set("cgroup.max.descendants", 1))
	if err == nil {
		j.inner, err = os.Open(string(inner))
	}
	if err != nil {
		j.remove()
		return nil, err
	}
	startIn(attributes, j.inner)
	return j, nil
}

// hit returns the limit that the kernel has had to enforce, or nil.
func (c cgroup) hit(l limits) error {
	switch {
	case c.counted("memory.events", "oom_kill") && c.counted("memory.events", "oom"):
		return l.overMemory()
	case c.counted("pids.events", "max"):
		return l.overProcesses()
	}
	return nil
}

func (c cgroup) counted(file, event string) bool {
	for line := range strings.Lines(c.get(file)) {
		if count, ok := strings.CutPrefix(strings.TrimSpace(line), event+" "); ok {
			return count != "0"
		}
	}
	return false
}

// remove waits for the last processes to end. If one never does, the service's manager removes the cgroup in the end.
func (j *jobCgroup) remove() {
	for start := time.Now(); j.counted("cgroup.events", "populated") && time.Since(start) < stopGrace; {
		time.Sleep(5 * time.Millisecond)
	}
	_, _, _ = j.inner.Close(), os.Remove(filepath.Join(string(j.cgroup), "sandbox")), os.Remove(string(j.cgroup))
}
