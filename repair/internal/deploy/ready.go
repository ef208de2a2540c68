package deploy

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/process"
)

func isLoopback(host string) bool {
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// listening reports whether something has the port of an address. A browser may take either form of localhost.
func listening(ctx context.Context, u *url.URL) bool {
	hosts, port := []string{u.Hostname()}, cmp.Or(u.Port(), u.Scheme)
	if isLoopback(u.Hostname()) && net.ParseIP(u.Hostname()) == nil {
		hosts = []string{"127.0.0.1", "::1"}
	}
	return u.Host != "" && slices.ContainsFunc(hosts, func(host string) bool {
		conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", net.JoinHostPort(host, port))
		return err == nil && conn.Close() == nil
	})
}

// CheckPorts returns a PortTakenError if something listens at one of the app's addresses.
func (a App) CheckPorts(ctx context.Context) error {
	var addresses []*url.URL
	for _, s := range a.Servers {
		addresses = append(addresses, s.address(), Head(a.URL).Address())
	}
	if at := slices.IndexFunc(addresses, func(u *url.URL) bool { return listening(ctx, u) }); at >= 0 {
		return PortTakenError{addresses[at]}
	}
	return nil
}

func noPage(command, address string, p *process.Process) error {
	return failed(command, "answers 404 at "+address, p)
}

func (s Server) await(ctx context.Context, p *process.Process, mayLackBuild bool) error {
	prints, err := regexp.Compile(s.Prints)
	if err != nil {
		return fmt.Errorf("darn cannot read the pattern that the webServer waits for (%w); use --start and --ready", err)
	}
	limit := time.Duration(s.TimeoutMS) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for misses := 0; ; {
		answer := status(ctx, s.Ready)
		if answer == http.StatusNotFound {
			misses++
		}
		ready := s.Ready == "" && s.Port == 0 && s.Prints == "" || s.Port != 0 && listening(ctx, s.address()) ||
			s.Prints != "" && prints.MatchString(p.Output(process.MaxOutput)) || answer > 0 && answer < http.StatusNotFound
		switch {
		case p.Ended():
			return failed(s.Command, fmt.Sprintf("ended before it was ready (%v)", cmp.Or[any](p.Status(), "exit status 0")), p)
		case ready:
			return nil
		case mayLackBuild && misses > 40:
			return noPage(s.Command, s.Ready, p)
		case !clock.Sleep(ctx, 50*time.Millisecond):
			return failed(s.Command,
				fmt.Sprintf("was not ready within %v: darn waited for %s", limit, cmp.Or(s.address().String(), s.Prints)), p)
		}
	}
}

// status returns that of an address, or 0 if nothing answers. As for Playwright, index.html may stand in for the root.
func status(ctx context.Context, address string) int {
	ctx, cancel := context.WithTimeout(ctx, StartTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0
	}
	req.Header.Set("Accept", "*/*")
	// A development server's certificate is its own, and nothing is sent or read.
	direct := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	resp, err := direct.RoundTrip(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound && strings.Trim(req.URL.Path, "/") == "" {
		return status(ctx, Origin(req.URL)+"/index.html")
	}
	return resp.StatusCode
}

// PortTakenError is the error for an address at which a program that darn has not started would answer the tests.
type PortTakenError struct{ Address *url.URL }

func (e PortTakenError) Error() string {
	return fmt.Sprintf("something already listens at %s, and darn cannot tell which version of the app that is; stop it",
		e.Address.Host)
}
