package webdriver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// newAppSession starts a session on the Appium server, with the build under test in place of the one that the test
// names.
func (p *Proxy) newAppSession(body map[string]any) Reply {
	wanted := requested(body)
	inBrowser, target := wanted.text("browserName") != "", wanted.target()
	needsApp := p.App != "" && !inBrowser
	installing := needsApp && p.installs.needed(target)
	if needsApp {
		wanted.set("app", p.App)
	}
	if installing {
		wanted.forceInstall()
	}
	wanted.set("newCommandTimeout", 0) // a test may wait long for the model
	reply := p.send(p.ctx, http.MethodPost, "/session",
		fields{"capabilities": fields{"alwaysMatch": wanted, "firstMatch": []fields{{}}}})
	var created struct {
		SessionID    string       `json:"sessionId"`
		Capabilities capabilities `json:"capabilities"`
	}
	if err := reply.Err(); err != nil {
		return Refuse("session not created", NoDevice+": "+err.Error())
	} else if json.Unmarshal(reply.Value, &created) != nil || created.SessionID == "" {
		return Refuse("session not created", NoDevice+": its answer is not of the W3C protocol")
	}
	if needsApp && !p.installs.note(target, created.Capabilities.device()) && !installing {
		// The server has chosen another device, which may hold any build. The next attempt installs.
		p.send(p.ctx, http.MethodDelete, "/session/"+created.SessionID, nil)
		return p.newAppSession(body)
	}
	s := &Session{proxy: p, id: created.SessionID, web: inBrowser || wanted["appium:autoWebview"] == true}
	s.Surface = &device{session: s, acted: time.Now()}
	p.sessions.Store(s.id, s)
	// With these a client would go past the proxy.
	maps.DeleteFunc(created.Capabilities, func(name string, _ any) bool { return strings.Contains(name, "directConnect") })
	return Answer(created)
}

// NoDevice is in the error of a test whose session the Appium server has refused.
const NoDevice = "the Appium server starts no session"

// offerApp returns the address at which the Appium server can get a build. For a server on another machine,
// a file is served on the interface that leads there, under a name that cannot be guessed, until stop is called.
func offerApp(ctx context.Context, app string, server *url.URL) (address string, stop func(), err error) {
	info, err := os.Stat(app)
	ip := net.ParseIP(server.Hostname())
	if err != nil || info.IsDir() || ip.IsLoopback() || server.Hostname() == "localhost" {
		return app, func() {}, nil
	}
	// Nothing is sent: this only picks the interface.
	route, err := new(net.Dialer).DialContext(ctx, "udp", net.JoinHostPort(server.Hostname(), "9"))
	if err != nil {
		return "", nil, fmt.Errorf("find the way to the Appium server: %w", err)
	}
	defer route.Close()
	return serveApp(ctx, app, route.LocalAddr().(*net.UDPAddr).IP.String())
}

func serveApp(ctx context.Context, app, ip string) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(ip, "0"))
	if err != nil {
		return "", nil, fmt.Errorf("offer %s to the Appium server: %w", app, err)
	}
	at := url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/" + rand.Text() + "/" + filepath.Base(app)}
	server := &http.Server{
		ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != at.Path {
				http.NotFound(w, r)
				return
			}
			http.ServeFile(w, r, app)
		}),
	}
	go func() { _ = server.Serve(listener) }()
	return at.String(), func() { _ = server.Close() }, nil
}
