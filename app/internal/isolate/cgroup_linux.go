package isolate

import (
	"os"
	"syscall"
)

func startIn(attributes *syscall.SysProcAttr, cgroup *os.File) {
	attributes.UseCgroupFD, attributes.CgroupFD = true, int(cgroup.Fd())
}
