package netguard

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

const dialTimeout = 30 * time.Second

// Dial connects unless the address is refused. It judges the very address that it is about to connect to,
// so a name cannot change its answer after a check.
func (g *Guard) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{
		Timeout: dialTimeout, ControlContext: func(ctx context.Context, _, address string, _ syscall.RawConn) error {
			if to, err := netip.ParseAddrPort(address); g != nil && (err != nil || !g.permits(ctx, to)) {
				return &Refusal{address}
			}
			return nil
		},
	}
	return dialer.DialContext(ctx, network, address)
}

// RoundTrip makes a guard the transport of an http.Client, which then refuses redirects to private addresses too.
// A proxy that the environment names is used.
func (g *Guard) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := g.Check(req.Context(), req.URL.String()); err != nil {
		return nil, err
	}
	if proxy, _ := http.ProxyFromEnvironment(req); proxy != nil {
		g = nil
	}
	return (&http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: g.Dial, DisableKeepAlives: true}).RoundTrip(req)
}
