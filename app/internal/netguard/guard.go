// Package netguard keeps addresses that a repository chooses from leading into the operator's own network.
package netguard

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// inward holds the ranges that netip takes for public, and that lead to a provider's own services or wrap another
// address.
var inward = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("168.63.129.16/32"),
	netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"), netip.MustParsePrefix("64:ff9b::/32"), netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
}

// numeric matches a host that a browser reads as an address, such as 2130706433 or 0x7f.1.
var numeric = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)

// Guard refuses private addresses and this machine's own, but for those that it allows. A nil Guard refuses nothing.
type Guard struct {
	allowed []string
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// New returns a guard that allows some ranges, such as 10.1.0.0/16, and some hosts, each with or without a port.
func New(allowed ...string) *Guard { return &Guard{allowed, net.DefaultResolver.LookupNetIP} }

// With returns a guard that also allows the host and port of each URL. Other texts are passed over.
func (g *Guard) With(urls ...string) *Guard {
	if g == nil {
		return nil
	}
	more := Guard{slices.Clone(g.allowed), g.lookup}
	for _, address := range urls {
		if host, port := Endpoint(address); host != "" {
			more.allowed = append(more.allowed, net.JoinHostPort(host, strconv.Itoa(int(port))))
		}
	}
	return &more
}

// Endpoint returns the host and port of a URL. The host is empty if it is no URL.
func Endpoint(address string) (host string, port uint16) {
	u, err := url.Parse(address)
	if err != nil {
		return "", 0
	}
	n, _ := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 16)
	return u.Hostname(), uint16(n)
}

// Refusal is the error for an address that is not allowed.
type Refusal struct{ Host string }

func (r *Refusal) Error() string {
	return r.Host + " is a private address, which darn's operator can allow with DARN_ALLOW_PRIVATE"
}

// Check returns a *Refusal if any address of a URL's host is refused. It connects to nothing, and passes
// a name that has no address, which a proxy may know.
func (g *Guard) Check(ctx context.Context, address string) error {
	if g == nil || address == "" {
		return nil
	}
	host, port := Endpoint(address)
	addresses, err := g.resolve(ctx, host)
	if _, refused := err.(*Refusal); refused { //nolint:errorlint // resolve does not wrap
		return err
	}
	for _, addr := range addresses {
		if !g.permits(ctx, netip.AddrPortFrom(addr, port)) {
			return &Refusal{host}
		}
	}
	return nil
}

func (g *Guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	switch name := strings.ToLower(strings.TrimSuffix(host, ".")); {
	case name == "localhost" || strings.HasSuffix(name, ".localhost"):
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	case name == "" || numeric.MatchString(name) || strings.ContainsFunc(name, func(r rune) bool { return r > '~' }):
		return nil, &Refusal{strconv.Quote(host)}
	}
	return g.lookup(ctx, "ip", host)
}

func (g *Guard) permits(ctx context.Context, to netip.AddrPort) bool {
	addr := plain(to.Addr())
	return !private(addr) || slices.ContainsFunc(g.allowed, func(entry string) bool {
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			return prefix.Contains(addr)
		}
		if host, port, err := net.SplitHostPort(entry); err == nil {
			entry = host
			if port != strconv.Itoa(int(to.Port())) {
				return false
			}
		}
		addresses, _ := g.resolve(ctx, entry) // a name with no address allows none
		return slices.ContainsFunc(addresses, func(a netip.Addr) bool { return plain(a) == addr })
	})
}

func plain(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }

func private(addr netip.Addr) bool {
	if !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(inward, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		return true
	}
	// From the machine itself, its public address is behind the firewall.
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr() == addr
	})
}
