package runner

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// swapper performs each step with another locator, and passes on what comes of that.
type swapper chan Effect

func (swapper) Event(string, page.Event) {}

func (s swapper) Step(ctx context.Context, _ *Step, live Live) {
	effect, err := live.Perform(ctx, Plan{Chain: locator.Chain{{Method: "getByTestId", Arg: locator.Text("new")}}})
	if err != nil {
		effect.Error = err.Error()
	}
	s <- effect
}

// connect opens a bridge, and plays a shim that sends it a token. "" is the right one.
func connect(t *testing.T, observer Observer, log func(logEntry), token string) (net.Conn, *bufio.Scanner) {
	t.Helper()
	b, err := openBridge(t.Context(), observer, log, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.close)
	port, right, _ := strings.Cut(b.address(), ":")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintln(conn, cmp.Or(token, right))
	return conn, bufio.NewScanner(conn)
}

const clickStep = `{"id": 7, "step": {"kind": "act", "action": "click", "chain": [{"method": "locator"}]}}`

func TestAShimsStepIsPerformedAsTheObserverSays(t *testing.T) {
	observer := make(swapper, 1)
	conn, requests := connect(t, observer, nil, "")
	want := func(parts ...string) {
		t.Helper()
		requests.Scan()
		for _, part := range parts {
			if !strings.Contains(requests.Text(), part) {
				t.Fatalf("the request %q lacks %s", requests.Text(), part)
			}
		}
	}
	fmt.Fprintln(conn, clickStep)
	want(`"id":7`, `"op":"perform"`, `"getByTestId"`)
	fmt.Fprintln(conn, `{"id": 7, "reply": {"ok": true}}`)
	want(`"id":7`, `"op":"resume"`)
	if effect := <-observer; !effect.OK {
		t.Errorf("got %+v", effect)
	}
}

func TestAStepEndsWhenItsShimIsGone(t *testing.T) {
	observer := make(swapper, 1)
	conn, requests := connect(t, observer, nil, "")
	fmt.Fprintln(conn, clickStep)
	requests.Scan()
	_ = conn.Close()
	if effect := <-observer; effect.OK || effect.Error == "" {
		t.Errorf("got %+v", effect)
	}
}

func TestTheBridgeHearsOnlyShimsWithItsToken(t *testing.T) {
	for token, want := range map[string]bool{"": true, "another": false} {
		var heard atomic.Bool
		conn, answers := connect(t, nil, func(logEntry) { heard.Store(true) }, token)
		fmt.Fprintln(conn, `{"id": 1, "log": {"end": true}}`)
		if answered := answers.Scan(); answered != want || heard.Load() != want {
			t.Errorf("with the token %q: answered %v, heard %v", token, answered, heard.Load())
		}
	}
}
