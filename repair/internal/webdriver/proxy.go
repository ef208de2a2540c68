// Package webdriver stands between a test and chromedriver or Appium. It points every session at darn's browser and at
// the deployment, or at the build under test, and lets its caller see and answer each command.
package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/page"
)

const (
	maxCommand = 64 << 20  // an upload is one
	maxAnswer  = 256 << 20 // and so is a screen recording
)

// Config says how a proxy runs.
type Config struct {
	Driver, Browser string
	Env             []string
	// URL is the deployment, which is opened in place of the Origins.
	URL     string
	Origins []string
	// Appium is set if URL is an Appium server, which is then used in place of Driver. App, if set, is the build that it
	// installs.
	Appium bool
	App    string
	// Opened is told of each address that a test asks the browser to open.
	Opened func(address *url.URL)
	// Watch, if set, is told of what the pages do. It must not block.
	Watch func(page.Event)
	// Intercept, if set, is given each command of a session in place of the driver. See Command.Forward.
	Intercept func(ctx context.Context, c *Command) Reply
}

// Proxy is a running proxy.
type Proxy struct {
	Config
	// Address is where clients reach it.
	Address string

	ctx      context.Context
	upstream string
	client   *http.Client
	server   *http.Server
	stop     func()
	serving  sync.WaitGroup
	sessions sync.Map // of *Session, by id
	extra    sync.Map // of net.Listener, by address
	installs installs
	// note is the body of the last request to /darn, for a client that cannot add to its commands.
	note json.RawMessage
	mu   sync.Mutex
}

// Start starts a proxy on loopback.
func Start(ctx context.Context, c Config) (*Proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	upstream, stopDriver, transport := strings.TrimSuffix(c.URL, "/"), func() {},
		&http.Transport{Proxy: http.ProxyFromEnvironment}
	if server, _ := url.Parse(c.URL); c.Appium { // it has been checked
		c.App, stopDriver, err = offerApp(ctx, c.App, server)
	} else {
		upstream, stopDriver, err = startDriver(ctx, c.Driver, c.Env)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &Proxy{
		Config: c, Address: "http://" + listener.Addr().String(), ctx: ctx, upstream: upstream,
		client: &http.Client{Transport: transport},
	}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	p.stop = func() { cancel(); stopDriver() }
	p.serving.Go(func() { _ = p.server.Serve(listener) })
	return p, nil
}

// Listen also answers on a port where a client expects the driver that it has started.
func (p *Proxy) Listen(port int) {
	if listener, err := new(net.ListenConfig).Listen(p.ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
		p.extra.Store(listener.Addr().String(), listener)
		go func() { _ = p.server.Serve(listener) }()
	}
}

// Close ends the sessions, and returns once no command is in progress.
func (p *Proxy) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	p.sessions.Range(func(id, s any) bool {
		if s.(*Session).close(); p.Appium {
			p.send(ctx, http.MethodDelete, "/session/"+id.(string), nil) // or the phone would stay taken
		}
		return true
	})
	p.stop()
	if p.server.Shutdown(ctx) != nil {
		_ = p.server.Close()
	}
	p.serving.Wait()
	p.client.CloseIdleConnections()
}

// Session returns the open session with an id, or nil.
func (p *Proxy) Session(id string) *Session {
	s, _ := p.sessions.Load(id)
	session, _ := s.(*Session)
	return session
}

// Reply is the answer to a command.
type Reply struct {
	Status int
	Value  json.RawMessage
}

// Answer returns a successful reply.
func Answer(value any) Reply {
	data, _ := json.Marshal(value) // only plain values are given
	return Reply{http.StatusOK, data}
}

// Refuse returns a reply with one of the protocol's errors.
func Refuse(code, message string) Reply {
	status := http.StatusInternalServerError
	if code == "no such element" {
		status = http.StatusNotFound
	}
	return Reply{
		status, Answer(map[string]string{"error": code, "message": code + ": " + message, "stacktrace": ""}).Value,
	}
}

// Err returns the error in a reply, or nil.
func (r Reply) Err() error {
	if r.Status == http.StatusOK {
		return nil
	}
	var failure struct{ Message string }
	_ = json.Unmarshal(r.Value, &failure) // then there is only the status
	line, _, _ := strings.Cut(failure.Message, "\n")
	return errors.New(cmp.Or(line, http.StatusText(r.Status)))
}

func (p *Proxy) send(ctx context.Context, method, path string, body map[string]any) Reply {
	var data []byte
	if method == http.MethodPost {
		data = Answer(body).Value
		if body == nil {
			data = []byte("{}")
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, p.upstream+path, bytes.NewReader(data))
	if err != nil {
		return Refuse("unknown command", err.Error())
	}
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	driver := "chromedriver"
	if p.Appium {
		driver = "the Appium server"
	}
	resp, err := p.client.Do(req)
	if err != nil {
		return Refuse("unknown error", driver+" does not answer")
	}
	defer resp.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&answer); err != nil {
		return Refuse("unknown error", driver+" answers "+resp.Status+", and not with JSON of at most 256 MiB")
	}
	return Reply{resp.StatusCode, answer.Value}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A page in the browser can reach loopback too, and it alone sends these.
	if r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != "" {
		http.Error(w, "this is for WebDriver clients only", http.StatusForbidden)
		return
	}
	var body map[string]any
	decoder := json.NewDecoder(io.LimitReader(r.Body, maxCommand))
	decoder.UseNumber()
	_ = decoder.Decode(&body) // most commands have none
	reply := p.route(r, strings.TrimPrefix(r.URL.EscapedPath(), "/wd/hub"), body)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if r.URL.Path == "/shutdown" {
		w.Header().Set("Connection", "close") // the client waits until nothing answers
	}
	w.WriteHeader(reply.Status)
	_ = json.NewEncoder(w).Encode(map[string]any{"value": reply.Value}) // the client has gone
}

func (p *Proxy) route(r *http.Request, path string, body map[string]any) Reply {
	parts := strings.SplitN(strings.Trim(path, "/"), "/", 3)
	switch {
	case path == "/shutdown":
		if listener, ok := p.extra.LoadAndDelete(fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))); ok {
			_ = listener.(net.Listener).Close()
		}
		return Answer(nil)
	case path == "/darn":
		p.mu.Lock()
		defer p.mu.Unlock()
		p.note = Answer(body["darn"]).Value
		return Answer(nil)
	case path == "/session" && r.Method == http.MethodPost && p.Appium:
		return p.newAppSession(body)
	case path == "/session" && r.Method == http.MethodPost:
		return p.newSession(body)
	case len(parts) < 2 || p.Session(parts[1]) == nil:
		return p.send(p.ctx, r.Method, path, body)
	}
	c := &Command{Session: p.Session(parts[1]), Method: r.Method, Path: append(parts, "")[2], Body: body}
	p.mu.Lock()
	c.Note, p.note = p.note, nil
	p.mu.Unlock()
	if note, ok := body["darn"]; ok {
		c.Note = Answer(note).Value
		delete(body, "darn")
	}
	if p.Intercept != nil && c.Session.Visible() {
		return p.Intercept(p.ctx, c)
	}
	return c.Forward(p.ctx)
}

// browserArgs suit a browser with no screen, in a container or not. With every frame in the page's own process, one
// connection reads them all.
var browserArgs = []string{
	"--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu", "--disable-site-isolation-trials",
	"--disable-background-networking", "--disable-component-update", "--screen-info={1920x1080}",
}

func (p *Proxy) newSession(body map[string]any) Reply {
	var request struct {
		Capabilities struct {
			AlwaysMatch map[string]any
			FirstMatch  []map[string]any
		}
	}
	_ = json.Unmarshal(Answer(body).Value, &request) // the driver would take no capabilities too
	wanted := map[string]any{}
	for _, given := range append(request.Capabilities.FirstMatch[:min(len(request.Capabilities.FirstMatch), 1)],
		request.Capabilities.AlwaysMatch) {
		for name, value := range given {
			// The rest choose a machine in a grid.
			if strings.HasPrefix(name, "goog:") ||
				!strings.Contains(name, ":") && !slices.Contains([]string{"platformName", "browserVersion"}, name) {
				wanted[name] = value
			}
		}
	}
	if name, _ := wanted["browserName"].(string); name != "" && !strings.Contains(strings.ToLower(name), "chrom") {
		return Refuse("session not created", "darn drives only Chromium, and the test asks for "+name)
	}
	delete(wanted, "browserName")
	options, _ := wanted["goog:chromeOptions"].(map[string]any)
	args, _ := options["args"].([]any)
	if !slices.ContainsFunc(args, func(arg any) bool { return strings.Contains(fmt.Sprint(arg), "window-size") }) {
		args = append(args, "--window-size=1280,900")
	}
	args = slices.DeleteFunc(args, func(arg any) bool {
		return strings.Contains(fmt.Sprint(arg), "headless") || strings.Contains(fmt.Sprint(arg), "remote-debugging")
	})
	for _, arg := range browserArgs {
		args = append(args, arg)
	}
	own := map[string]any{"binary": p.Browser, "args": args}
	for _, name := range []string{"prefs", "mobileEmulation", "excludeSwitches", "extensions"} {
		if options[name] != nil {
			own[name] = options[name]
		}
	}
	wanted["goog:chromeOptions"] = own
	reply := p.send(p.ctx, http.MethodPost, "/session",
		map[string]any{"capabilities": map[string]any{"alwaysMatch": wanted}})
	if reply.Err() != nil {
		return reply
	}
	s, err := p.openSession(reply.Value)
	if err != nil {
		return Refuse("session not created", err.Error())
	}
	p.sessions.Store(s.id, s)
	// Clients know the headless shell by another name than it gives.
	reply.Value = bytes.Replace(reply.Value, []byte(`"browserName":"chrome-headless-shell"`),
		[]byte(`"browserName":"chrome"`), 1)
	return reply
}
