package runner

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

const maxMessage = 32 << 20

// bridge is the loopback server that shims talk to during one run, in lines of JSON. A shim opens
// with the token. It then sends log entries, events and steps, and during a step it answers our requests.
type bridge struct {
	listener net.Listener
	token    string
	observer Observer
	log      func(logEntry)
	call     func(context.Context, *call, *pausedStep)
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// message is a line from a shim. One of Log, Step, Call, Event and Reply is set.
type message struct {
	ID    int             `json:"id"` // of the step
	Log   *logEntry       `json:"log"`
	Step  *Step           `json:"step"`
	Call  *call           `json:"call"`
	Tab   page.Tab        `json:"tab"`
	Test  string          `json:"test"`
	Event *page.Event     `json:"event"`
	Reply json.RawMessage `json:"reply"`
}

func openBridge(ctx context.Context, observer Observer, log func(logEntry), call func(context.Context, *call, *pausedStep)) (*bridge, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	b := &bridge{listener: listener, token: rand.Text(), observer: observer, log: log, call: call, stop: stop}
	b.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			b.running.Go(func() { b.serve(ctx, conn) })
		}
	})
	return b, nil
}

// address is what a shim needs to connect: port:token.
func (b *bridge) address() string {
	return fmt.Sprintf("%d:%s", b.listener.Addr().(*net.TCPAddr).Port, b.token)
}

// close returns once the observer has no call in progress.
func (b *bridge) close() {
	_ = b.listener.Close()
	b.stop()
	b.running.Wait()
}

func (b *bridge) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxMessage)
	if !lines.Scan() || subtle.ConstantTimeCompare(lines.Bytes(), []byte(b.token)) != 1 {
		return
	}
	var paused sync.Map
	for lines.Scan() {
		var m message
		if json.Unmarshal(lines.Bytes(), &m) != nil {
			return
		}
		switch {
		case m.Log != nil:
			b.log(*m.Log)
			if m.ID != 0 {
				_ = (&pausedStep{id: m.ID, conn: conn}).send("resume", nil)
			}
		case b.observer == nil:
		case m.Event != nil:
			b.observer.Event(m.Test, *m.Event)
		case m.Step != nil && len(m.Step.Chain) > 0, m.Call != nil && b.call != nil:
			step := &pausedStep{id: m.ID, tab: m.Tab, conn: conn, replies: make(chan json.RawMessage, 1)}
			paused.Store(m.ID, step)
			b.running.Go(func() {
				defer paused.Delete(m.ID)
				if m.Call != nil {
					b.call(ctx, m.Call, step)
				} else {
					b.observer.Step(ctx, m.Step, step)
				}
				_ = step.send("resume", nil) // if the shim is gone, so is its test
			})
		default:
			if step, ok := paused.Load(m.ID); ok {
				select {
				case step.(*pausedStep).replies <- m.Reply:
				default:
				}
			}
		}
	}
}

// pausedStep is the Live of a step that came over the bridge.
type pausedStep struct {
	id      int
	tab     page.Tab
	conn    net.Conn
	replies chan json.RawMessage
	known   int // elements in the latest snapshot
}

func (p *pausedStep) send(op string, arg any) error {
	line, err := json.Marshal(map[string]any{"id": p.id, "op": op, "arg": arg})
	if err != nil {
		return err
	}
	_, err = p.conn.Write(append(line, '\n'))
	return err
}

func ask[T any](ctx context.Context, p *pausedStep, op string, arg any) (answer T, err error) {
	if err := p.send(op, arg); err != nil {
		return answer, err
	}
	select {
	case reply := <-p.replies:
		if string(reply) == "null" {
			return answer, errors.New("the page was closed")
		}
		return answer, json.Unmarshal(reply, &answer)
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

func (p *pausedStep) Snapshot(ctx context.Context, sealed bool) (*page.Screen, error) {
	screen, err := p.tab.Snapshot(ctx, sealed)
	if err == nil {
		p.known = len(screen.Elements)
	}
	return screen, err
}

func (p *pausedStep) Resolve(ctx context.Context, chains ...locator.Chain) ([][]Hit, error) {
	if len(chains) == 0 {
		return nil, nil
	}
	all, err := ask[[][]Hit](ctx, p, "resolve", chains)
	if err == nil && len(all) != len(chains) {
		return nil, errors.New("the shim did not resolve every locator")
	}
	for _, hits := range all {
		for i, hit := range hits {
			if hit.Index >= p.known {
				hits[i].Index = -1
			}
		}
	}
	return all, err
}

func (p *pausedStep) Activity(ctx context.Context) (page.Activity, error) {
	return ask[page.Activity](ctx, p, "activity", nil)
}

func (p *pausedStep) Fetched(ctx context.Context) ([]string, error) {
	return ask[[]string](ctx, p, "fetched", nil)
}

func (p *pausedStep) Perform(ctx context.Context, plan Plan) (Effect, error) {
	effect, err := ask[Effect](ctx, p, "perform", plan)
	effect.Error = plain(effect.Error)
	return effect, err
}

func (p *pausedStep) Act(ctx context.Context, action locator.Action, limit time.Duration) (Effect, error) {
	effect, err := ask[Effect](ctx, p, "act", map[string]any{"action": action, "limit": limit.Milliseconds()})
	effect.Error = plain(effect.Error)
	return effect, err
}

func (p *pausedStep) Fence(ctx context.Context, up bool) ([]string, error) {
	return ask[[]string](ctx, p, "fence", up)
}

func (p *pausedStep) Picture(ctx context.Context, screen *page.Screen, masked []int, outlined int) (page.Picture, error) {
	return p.tab.Picture(ctx, screen, masked, outlined)
}
