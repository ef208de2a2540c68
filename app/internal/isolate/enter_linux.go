package isolate

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// enter is the first thing to run in a sandbox. It sets up the network, hands its sockets to the gateway,
// gives up its privileges, takes on its limits and becomes the command.
func enter(e entry, argv []string) error {
	runtime.LockOSThread() // privileges belong to a thread
	if os.Args[0] != insideSelf {
		return errors.New("this is not a sandbox")
	}
	if err := makeAllLocal(); err != nil {
		return fmt.Errorf("set up the sandbox's network: %w", err)
	}
	files, err := openWatched()
	if err != nil {
		return err
	}
	sockets, err := openSockets(e.Ports)
	if err != nil {
		return err
	}
	files = append(files, sockets...)
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("drop privileges: %w", err)
	}
	var fds []int
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	if err := errors.Join(closeOnExec(),
		unix.Sendmsg(handoverFD, []byte{0}, unix.UnixRights(fds...), nil, 0)); err != nil {
		return err
	}
	runtime.KeepAlive(files)
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return fmt.Errorf("%w; darn's operator can add it to the sandbox with DARN_JOB_MOUNTS", err)
	}
	if err := errors.Join(
		lower(unix.RLIMIT_CORE, 0), lower(unix.RLIMIT_FSIZE, e.Ceilings.File),
		lower(unix.RLIMIT_DATA, e.Ceilings.Data), lower(unix.RLIMIT_NPROC, e.Ceilings.Processes),
	); err != nil {
		return fmt.Errorf("set the sandbox's limits: %w", err)
	}
	return syscall.Exec(program, argv, os.Environ())
}

// lower sets a resource limit for good, unless it is lower already.
func lower(resource int, to uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: min(limit.Cur, to), Max: min(limit.Max, to)})
}

// limitPod bounds the processes of a job in Kubernetes, where a pod's spec cannot.
func limitPod() error { return lower(unix.RLIMIT_NPROC, podProcesses) }

// closeOnExec keeps every open file from the command, even those that the service itself was started with.
func closeOnExec() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd >= handoverFD {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

func makeAllLocal() error {
	loopback, err := netlink.LinkByName("lo")
	if err != nil {
		return err
	}
	// With no other link, Chromium tells pages that it is offline. These lead nowhere, and not every kernel has them.
	near, far := netlink.NewLinkAttrs(), netlink.NewLinkAttrs()
	near.Name, far.Name = "idle0", "idle1"
	if pair := (&netlink.Veth{LinkAttrs: near, PeerName: far.Name}); netlink.LinkAdd(pair) == nil {
		_, _ = netlink.LinkSetUp(pair), netlink.LinkSetUp(&netlink.Veth{LinkAttrs: far})
		_ = netlink.AddrAdd(pair, &netlink.Addr{IPNet: &net.IPNet{IP: net.IPv4(192, 0, 2, 1), Mask: net.CIDRMask(32, 32)}})
	}
	return netlink.RouteAdd(&netlink.Route{
		LinkIndex: loopback.Attrs().Index, Dst: &net.IPNet{IP: net.IPv4zero.To4(), Mask: net.CIDRMask(0, 32)},
		Type: unix.RTN_LOCAL, Table: unix.RT_TABLE_LOCAL, Scope: netlink.SCOPE_HOST,
	})
}

// openWatched returns the first files of a handedOver, in its order.
func openWatched() (files []*os.File, _ error) {
	for _, name := range append([]string{"/proc", "/proc/sysvipc/shm"}, memoryDirs()...) {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// openSockets returns the rest of them.
func openSockets(ports []uint16) ([]*os.File, error) {
	dns, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: dnsPort})
	if err != nil {
		return nil, err
	}
	file, err := dns.File()
	files := []*os.File{file}
	for _, port := range ports {
		var listener net.Listener
		if err == nil {
			listener, err = net.Listen("tcp4", fmt.Sprint(":", port))
		}
		if err == nil {
			file, err = listener.(*net.TCPListener).File()
			files = append(files, file)
		}
	}
	return files, err
}

func dropPrivileges() error {
	// If the machine runs out of memory before the limit is seen, the kernel is to kill the job and not the service.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	if os.Getuid() != 0 { // see idMapping
		// A script opens the pipe for its output anew when it writes to /dev/stderr.
		err := errors.Join(os.Stdout.Chmod(0o666), syscall.Setgroups(nil), syscall.Setgid(0), syscall.Setuid(0))
		if err != nil {
			return err
		}
	}
	for _, held := range []uintptr{
		unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE, unix.CAP_SETUID, unix.CAP_SETGID, unix.CAP_DAC_READ_SEARCH,
		unix.CAP_SETPCAP,
	} {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, held, 0, 0, 0); err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}
