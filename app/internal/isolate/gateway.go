package isolate

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/app/internal/netguard"
)

const (
	dnsPort    = 53
	dnsTimeout = 2 * time.Second
	// A sandbox may have so many connections and so many DNS queries open. Further ones wait.
	maxConnections = 512
	maxQueries     = 32
	maxPorts       = 64
	maxRefusals    = 5
)

// gateway is a sandbox's only way out. In the sandbox every IPv4 address is local, so a connection to any of
// them arrives at one of the gateway's sockets, which knows from it where the job wanted to go.
type gateway struct {
	ports    []uint16
	guard    *netguard.Guard
	resolver resolver
	refused  *refusals
}

// gateway opens the web's ports, the operator's, and those of the URLs that a command is given.
func (c *jobSandbox) gateway(ctx context.Context, env []string) gateway {
	g := gateway{
		slices.Concat([]uint16{dnsPort, 80, 443}, c.settings.Ports), c.guard.With(lookup(env, "DARN_LLM_URL")),
		c.resolver, &c.refused,
	}
	urls := []string{c.job.URL, c.job.BaseURL}
	for _, variable := range env {
		_, value, _ := strings.Cut(variable, "=")
		urls = append(urls, value)
	}
	for _, address := range urls {
		// A port that leads nowhere is left free, for a server that the tests start.
		if host, port := netguard.Endpoint(address); host != "" && port != 0 && g.guard.Check(ctx, address) == nil {
			g.ports = append(g.ports, port)
		}
	}
	g.ports = slices.Compact(slices.Sorted(slices.Values(g.ports[:min(len(g.ports), maxPorts)])))
	return g
}

// serve returns when ctx has ended and every connection is closed.
func (g gateway) serve(ctx context.Context, inside handedOver) {
	var serving sync.WaitGroup
	slots := make(chan struct{}, maxConnections)
	for _, listener := range inside.listeners {
		context.AfterFunc(ctx, func() { listener.Close() })
		serving.Go(func() {
			for {
				conn, err := listener.Accept()
				if err != nil {
					return
				}
				slots <- struct{}{}
				serving.Go(func() {
					g.forward(ctx, conn.(*net.TCPConn))
					<-slots
				})
			}
		})
	}
	context.AfterFunc(ctx, func() { inside.dns.Close() })
	for range maxQueries {
		serving.Go(func() { g.resolver.serve(ctx, inside.dns) })
	}
	serving.Wait()
}

func (g gateway) forward(ctx context.Context, job *net.TCPConn) {
	defer job.Close()
	guard, to := g.guard, job.LocalAddr().String()
	if job.LocalAddr().(*net.TCPAddr).Port == dnsPort {
		guard, to = nil, g.resolver.servers[0]
	}
	far, err := guard.Dial(ctx, "tcp", to)
	if err != nil {
		if _, refused := errors.AsType[*netguard.Refusal](err); refused {
			g.refused.add(to)
		}
		_ = job.SetLinger(0) // a reset is the nearest thing to a refusal
		return
	}
	defer far.Close()
	defer context.AfterFunc(ctx, func() { _, _ = job.Close(), far.Close() })()
	pass := func(to, from *net.TCPConn) {
		if _, err := io.Copy(to, from); err != nil {
			to.Close()
		}
		_ = to.CloseWrite()
	}
	var sending sync.WaitGroup
	sending.Go(func() { pass(far.(*net.TCPConn), job) })
	pass(job, far.(*net.TCPConn))
	sending.Wait()
}

// refusals keeps the first addresses that a job was refused.
type refusals struct {
	mu        sync.Mutex
	addresses []string
}

func (r *refusals) add(address string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.addresses) < maxRefusals && !slices.Contains(r.addresses, address) {
		r.addresses = append(r.addresses, address)
	}
}

func (r *refusals) notice() string {
	if r.addresses == nil {
		return ""
	}
	return "The sandbox refused connections to private addresses: " + strings.Join(r.addresses, ", ") +
		". darn's operator can allow them with DARN_ALLOW_PRIVATE."
}

// resolver passes a sandbox's DNS queries to this machine's name servers.
type resolver struct {
	servers []string
	// inside is the sandbox's resolv.conf.
	inside string
}

func readResolver() resolver {
	r := resolver{inside: "nameserver 127.0.0.1\n"}
	conf, _ := os.ReadFile("/etc/resolv.conf") // with none, the server is this machine
	for line := range strings.Lines(string(conf)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "nameserver" {
			r.servers = append(r.servers, net.JoinHostPort(fields[1], "53"))
		} else {
			r.inside += line
		}
	}
	if r.servers == nil {
		r.servers = []string{"127.0.0.1:53"}
	}
	return r
}

func (r resolver) serve(ctx context.Context, queries net.PacketConn) {
	query, answer := make([]byte, 4096), make([]byte, 4096)
	for {
		n, from, err := queries.ReadFrom(query)
		if err != nil {
			return
		}
		for _, server := range r.servers {
			if size := ask(ctx, server, query[:n], answer); size > 0 {
				_, _ = queries.WriteTo(answer[:size], from) // the client asks again
				break
			}
		}
	}
}

// ask returns the size of a name server's answer, or 0.
func ask(ctx context.Context, server string, query, answer []byte) int {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", server)
	if err != nil {
		return 0
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(dnsTimeout))
	_, _ = conn.Write(query)
	n, _ := conn.Read(answer)
	return n
}
