package webdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/page"
)

// Session is one browser or phone of a test.
type Session struct {
	Surface
	proxy *Proxy
	id    string
	port  int // of the DevTools protocol

	mu       sync.Mutex
	watchers map[string]*page.Watcher // by window
	window   string
	implicit time.Duration
	alias    string // the origin that the test last opened the deployment by
	web      bool   // a phone's session is in a web view, which darn does not look into
}

func (p *Proxy) openSession(created json.RawMessage) (*Session, error) {
	var answer struct {
		SessionID    string
		Capabilities struct {
			Timeouts struct{ Implicit int }
			Chrome   struct{ DebuggerAddress string } `json:"goog:chromeOptions"`
		}
	}
	if err := json.Unmarshal(created, &answer); err != nil {
		return nil, err
	}
	address := answer.Capabilities.Chrome.DebuggerAddress
	s := &Session{proxy: p, id: answer.SessionID, watchers: map[string]*page.Watcher{}}
	s.Surface = &browser{session: s}
	s.implicit = time.Duration(answer.Capabilities.Timeouts.Implicit) * time.Millisecond
	s.port, _ = strconv.Atoi(address[strings.LastIndex(address, ":")+1:]) // without one, the watch fails
	return s, s.follow(p.ctx)
}

// follow watches the window that the session is in, if anyone wants to know what it does.
func (s *Session) follow(ctx context.Context) error {
	if s.proxy.Watch == nil || s.proxy.Appium {
		return nil
	}
	window, err := ask[string](ctx, s, http.MethodGet, "window", nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.window = window; err != nil || s.watchers[window] != nil {
		return err
	}
	watcher, err := page.Tab{Port: s.port, Target: window, TestID: "data-testid"}.Watch(s.proxy.ctx, s.proxy.Watch)
	if err == nil {
		s.watchers[window] = watcher
	}
	return err
}

// page returns the watcher of the session's window. It fails while the page cannot be read.
func (s *Session) page() (*page.Watcher, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watchers[s.window]; w != nil {
		return w, w.Blocked()
	}
	return nil, fmt.Errorf("the window %s was closed", s.window)
}

// Implicit returns how long the driver waits for an element that is not there.
func (s *Session) Implicit() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.implicit
}

// Visible reports whether darn can see what the session shows.
func (s *Session) Visible() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.web
}

func (s *Session) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watchers {
		w.Close()
	}
	clear(s.watchers)
}

func ask[T any](ctx context.Context, s *Session, method, path string, body map[string]any) (answer T, err error) {
	reply := s.proxy.send(ctx, method, "/session/"+s.id+"/"+path, body)
	if err := reply.Err(); err != nil {
		return answer, err
	}
	return answer, json.Unmarshal(reply.Value, &answer)
}

// Command is a request of a test to its session.
type Command struct {
	Session *Session
	Method  string
	Path    string // below the session: url, element/ID/click
	Body    map[string]any
	// Note is what darn's shim has added to it.
	Note json.RawMessage
}

// Element returns the element that the command is about, or "", and what is asked of it or of the session.
func (c *Command) Element() (id, name string) {
	if parts := strings.SplitN(c.Path, "/", 3); len(parts) == 3 && parts[0] == "element" {
		return parts[1], parts[2]
	}
	return "", c.Path
}

// Text returns a field of the body.
func (c *Command) Text(name string) string {
	text, _ := c.Body[name].(string)
	return text
}

var gesture = regexp.MustCompile(`^mobile: *(\w*([cC]lick|[tT]ap)\w*|touchAndHold)$`)

// Acts reports whether the command clicks, types or moves the pointer.
func (c *Command) Acts() bool {
	id, name := c.Element()
	return c.Method == http.MethodPost &&
		(id != "" && slices.Contains([]string{"click", "value", "clear"}, name) || name == "actions" ||
			name == "execute/sync" && gesture.MatchString(c.Text("script")) ||
			name == "execute/sync" && len(c.Text("script")) < 500 && strings.Contains(c.Text("script"), ".click("))
}

// Aim returns the address to open for one that a test asks for.
func (s *Session) Aim(address string) string {
	u, err := url.Parse(address)
	deployment, _ := url.Parse(s.proxy.URL) // it has been checked
	if err != nil || u.Host == "" {
		return address
	}
	if origin := strings.ToLower(u.Scheme + "://" + u.Host); slices.Contains(s.proxy.Origins, origin) {
		s.mu.Lock()
		s.alias, u.Scheme, u.Host, u.User = origin, deployment.Scheme, deployment.Host, deployment.User
		s.mu.Unlock()
	}
	s.proxy.Opened(u)
	return u.String()
}

// Forward has the driver carry out the command.
func (c *Command) Forward(ctx context.Context) Reply {
	s, posted := c.Session, c.Method == http.MethodPost
	switch {
	case c.Path == "" && c.Method == http.MethodDelete:
		s.proxy.sessions.Delete(s.id)
		s.close()
	case c.Path == "url" && posted && c.Body != nil && !s.proxy.Appium:
		c.Body["url"] = s.Aim(c.Text("url"))
	case c.Path == "timeouts" && c.Body["implicit"] != nil:
		ms, _ := strconv.ParseFloat(fmt.Sprint(c.Body["implicit"]), 64) // the driver refuses anything else
		s.mu.Lock()
		s.implicit = time.Duration(ms) * time.Millisecond
		s.mu.Unlock()
	}
	reply := s.proxy.send(ctx, c.Method, strings.TrimSuffix("/session/"+s.id+"/"+c.Path, "/"), c.Body)
	s.mu.Lock()
	alias := s.alias
	if c.Path == "context" && posted && reply.Err() == nil {
		s.web = c.Text("name") != "NATIVE_APP" && c.Text("name") != ""
	}
	s.mu.Unlock()
	if d, ok := s.Surface.(*device); ok && posted && c.Path != "timeouts" &&
		!strings.HasSuffix(strings.TrimSuffix(c.Path, "s"), "element") {
		d.touched(false)
	}
	var address string
	switch {
	case c.Path == "window" && posted:
		_ = s.follow(ctx) // a window that cannot be watched has no steps
	case c.Path == "url" && !posted && alias != "" && json.Unmarshal(reply.Value, &address) == nil:
		deployment, _ := url.Parse(s.proxy.URL) // it has been checked
		if rest, ok := strings.CutPrefix(address, deployment.Scheme+"://"+deployment.Host+"/"); ok {
			return Answer(alias + "/" + rest)
		}
	}
	return reply
}
