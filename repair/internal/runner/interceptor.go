package runner

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// How long darn looks for a step's element. A test often waits less, or not at all; the proof shows whether it needs
// to.
const (
	patience         = 5 * time.Second
	patienceWaiting  = 10 * time.Second
	patienceOptional = 1500 * time.Millisecond
)

// unknownText stands for what a step types, until it is known.
const unknownText = "…"

// call is a shim's word of a keyword of Robot Framework, or of WebdriverIO's $ or url.
type call struct {
	Session string         `json:"session"`
	Stack   []locator.Site `json:"stack"`

	// Watch is set to tell of a tab that Playwright has opened.
	Watch bool `json:"watch"`
	// Bundle is the address of a script that tests run in, and SourceMap its map, or that of one Source in it.
	Bundle    string          `json:"bundle"`
	Source    string          `json:"source"`
	SourceMap json.RawMessage `json:"sourceMap"`

	Strict    bool   `json:"strict"`
	Keyword   string `json:"keyword"`
	Args      []any  `json:"args"`
	TimeoutMS int    `json:"timeout"`
	// Limit is the number of elements that the keyword expects, if it is given one.
	Limit *int `json:"limit"`

	// Selectors leads from the page to the element: selectors, and indexes into the lists that those find.
	Selectors []any  `json:"selectors"`
	List      bool   `json:"list"`
	URL       string `json:"url"`
}

// interceptor makes steps of a WebDriver run's finds. On the wire a find says nothing of its purpose: a wait, a check
// for absence and the start of a click look alike. So that is taken from the source, by the find's stack.
type interceptor struct {
	*drivenRun
	steps sync.WaitGroup
	// bundles is set before the start of a framework whose shim runs in the browser.
	bundles atomic.Pointer[bundles]

	lock sync.Mutex
	// acting is the step whose element the test has been given, and not yet acted on.
	acting   *findStep
	watchers []*page.Watcher
	chains   map[string]locator.Chain // that found each element
	skipped  map[string]bool          // the elements whose actions are knocked out
	texts    map[string]string        // what reworded elements are to read as
}

func newInterceptor(r *drivenRun) *interceptor {
	return &interceptor{
		drivenRun: r, chains: map[string]locator.Chain{}, skipped: map[string]bool{}, texts: map[string]string{},
	}
}

func (c *interceptor) with(f func()) {
	c.lock.Lock()
	defer c.lock.Unlock()
	f()
}

// wait returns once the observer has no call in progress.
func (c *interceptor) wait() { c.steps.Wait() }

// finish ends the step that waits for its action, if there is one.
func (c *interceptor) finish() { c.finishWith(Effect{OK: true}) }

func (c *interceptor) finishWith(effect Effect) {
	var f *findStep
	if c.with(func() { f, c.acting = c.acting, nil }); f != nil {
		f.acted <- effect
		<-f.done
	}
}

func (c *interceptor) newStep(chain locator.Chain, use script.Use, list, waits bool) *Step {
	stack := chain[len(chain)-1].Stack
	step := &Step{
		Kind: []Kind{Act, Assert, Glance, Absence}[use.Purpose], Action: use.Action, Chain: chain, Stack: stack, List: list,
		Visible: use.Visible && !list,
	}
	step.Test, step.Scope = c.current()
	limit := patience
	if trace, err := c.Script.Trace(); err == nil && trace.FindAt(stack) != nil && trace.FindAt(stack).Optional {
		limit = patienceOptional
	} else if waits || c.framework.Mobile() {
		limit = patienceWaiting
	}
	step.TimeoutMS = int(limit.Milliseconds())
	return step
}

// call takes a shim's call.
func (c *interceptor) call(ctx context.Context, given *call, shim *pausedStep) {
	if b := c.bundles.Load(); b != nil {
		b.add(given)
		shim.tab = b.tab(shim.tab)
	}
	if given.Watch {
		c.watch(ctx, shim.tab)
		return
	}
	if c.proxy == nil {
		if live, ok := c.watched(shim); ok && len(given.Stack) > 0 {
			c.keyword(ctx, given, &keywordStep{looker: live, shim: shim})
		}
		return
	}
	session := c.proxy.Session(given.Session)
	switch {
	case session == nil:
	case given.URL != "":
		c.finish()
		_ = shim.send("resume", session.Aim(given.URL)) // if the shim is gone, so is its test
	case c.Observer == nil || len(given.Stack) == 0:
	case !session.Visible():
	case given.Keyword != "":
		live := &drivenLive{session: session}
		c.keyword(ctx, given, &keywordStep{looker: live, driver: live, shim: shim})
	default:
		_ = shim.send("resume", c.selector(ctx, session, given))
	}
}

// selector makes a step of WebdriverIO's $, and returns the selectors to use in its place, or an error to throw.
func (c *interceptor) selector(ctx context.Context, session *webdriver.Session, given *call) map[string]any {
	var chain locator.Chain
	var own locator.Written
	for _, selector := range given.Selectors {
		switch selector := selector.(type) {
		case float64:
			chain = append(chain, locator.Link{Method: "nth", Arg: locator.Number(int(selector))})
		case string:
			own = locator.Written{Value: selector}
			chain = append(chain, locator.WebdriverIO.Link(own))
		}
	}
	if len(chain) == 0 {
		return nil
	}
	f := c.identify(session, chain[:len(chain)-1], given.Stack, given.List, own)
	if len(chain) > 1 && (f.event.Stack == nil || f.event.List != given.List) {
		return nil
	}
	c.finish()
	switch a := f.begin(ctx); {
	case a.refusal != "" && len(a.elements) == 0 && f.step.Kind != Absence && f.step.Kind != Glance && !f.event.Optional:
		return map[string]any{"error": a.refusal}
	case a.chain != nil:
		link := a.chain[len(a.chain)-1]
		link.Dialect = locator.WebdriverIO
		written, _ := link.Written() // nothing at all finds nothing
		return map[string]any{"selector": written.Value}
	}
	return nil
}

// identify returns the step for a find, which is written in one of some ways.
func (c *interceptor) identify(
	session *webdriver.Session, parent locator.Chain, stack []locator.Site, list bool, readings ...locator.Written,
) *findStep {
	// What the source does not show is only looked at: it may well be a check for absence.
	f := &findStep{
		interceptor: c, drivenLive: &drivenLive{session: session}, event: &script.Event{Optional: true},
		use: script.Use{Purpose: script.Glance, Action: "count"},
	}
	written := readings[0]
	if trace, err := c.Script.Trace(); err == nil {
		for _, w := range readings {
			if at := trace.Find(stack, w); at >= 0 && (f.event.Stack == nil || !f.event.Text.Spelled()) {
				f.event, f.use, written = trace.Events[at], trace.Events[at].Use(), w
			}
		}
	}
	link := c.framework.Dialect.Link(written)
	link.Stack = stack
	if link.Dialect.Native() && f.event.Stack != nil {
		// Appium's page factory asks for all matches, even for one element.
		if list = f.event.List; f.event.Picks() {
			link, list = link.At(f.event.Index.Value), false
		}
	}
	f.step = c.newStep(append(slices.Clip(parent), link), f.use, list, f.event.Waits)
	f.step.TimeoutMS = max(f.step.TimeoutMS, int(session.Implicit().Milliseconds()))
	switch text := f.use.Text; {
	case f.use.Action == "fill":
		f.step.Typed = unknownText
	case f.use.Action == "to.have.count":
		f.step.Expected = f.use.Compared[:1]
	case f.use.Action == "to.have.text" && text.Text.Known():
		if f.step.Expected, f.step.Negated = []string{text.Text.String()}, text.Negated; !text.Negated {
			f.step.Wording = text.Text.String()
		}
	}
	return f
}

// intercept takes a command of an observed session.
func (c *interceptor) intercept(ctx context.Context, cmd *webdriver.Command) webdriver.Reply {
	id, name := cmd.Element()
	var skips bool
	var text string
	c.with(func() { skips, text = c.skipped[id] || c.acting != nil && c.acting.skips, c.texts[id] })
	switch {
	case (name == "element" || name == "elements") && cmd.Method == http.MethodPost:
		return c.find(ctx, cmd)
	case name == "text" && text != "":
		return webdriver.Answer(text)
	case name == "url" && cmd.Method == http.MethodPost, name == "", name == "back", name == "refresh", name == "context",
		strings.HasPrefix(name, "frame"):
		c.finish()
	case cmd.Acts():
		reply := webdriver.Answer(nil)
		if !skips {
			reply = cmd.Forward(ctx)
		}
		effect := Effect{OK: reply.Err() == nil, Typed: cmd.Text("text")}
		if !effect.OK {
			effect.Error = reply.Err().Error()
		}
		if name != "clear" || !effect.OK {
			c.finishWith(effect)
		}
		return reply
	}
	return cmd.Forward(ctx)
}

func (c *interceptor) find(ctx context.Context, cmd *webdriver.Command) webdriver.Reply {
	var stack []locator.Site
	_ = json.Unmarshal(cmd.Note, &stack) // a find of the client's own has none
	// Java names a file by its package.
	for i, site := range stack {
		if !exists(c.Dir + "/" + site.File) {
			stack[i].File = c.Script.Resolve(site.File, "")
		}
	}
	stack = slices.DeleteFunc(stack, func(site locator.Site) bool { return site.File == "" })
	id, name := cmd.Element()
	var parent locator.Chain
	if c.with(func() { parent = c.chains[id] }); len(stack) == 0 || id != "" && parent == nil {
		return cmd.Forward(ctx)
	}
	query := locator.Query{Using: cmd.Text("using"), Value: cmd.Text("value")}
	f := c.identify(cmd.Session, parent, stack, name == "elements", query.Readings()...)
	if id != "" && f.event.Stack == nil {
		return cmd.Forward(ctx) // as when Select looks for its options
	}
	c.finish()
	a := f.begin(ctx)
	var reply webdriver.Reply
	switch {
	case a.refusal != "" && f.event.Waits && !f.event.Optional && (len(a.elements) == 0 || f.step.Kind == Absence):
		reply = webdriver.Refuse("timeout", a.refusal) // darn has done the waiting
	case !a.looked, a.chain == nil && len(a.elements) > 0:
		reply = cmd.Forward(ctx)
	case name == "elements":
		// The test takes the one at its own index.
		if index, has := f.step.Chain[len(f.step.Chain)-1].Index(); has && len(a.elements) > 0 {
			a.elements = slices.Repeat(a.elements[:1], max(index+1, -index))
		}
		reply = webdriver.Answer(append([]webdriver.Element{}, a.elements...))
	case len(a.elements) > 0:
		reply = webdriver.Answer(a.elements[0])
	default:
		reply = webdriver.Refuse("no such element", f.step.Chain.String()+" finds nothing")
	}
	c.remember(f.step, reply)
	return reply
}

// remember notes the chain of each element in a reply, for the finds inside it.
func (c *interceptor) remember(step *Step, reply webdriver.Reply) {
	var one webdriver.Element
	var all []webdriver.Element
	c.with(func() {
		if json.Unmarshal(reply.Value, &one) == nil && one.ID != "" {
			c.chains[one.ID] = step.Chain
		} else if json.Unmarshal(reply.Value, &all) == nil {
			for i, e := range all {
				if c.chains[e.ID] = step.Chain; step.List {
					c.chains[e.ID] = append(slices.Clip(step.Chain), locator.Link{Method: "nth", Arg: locator.Number(i)})
				}
			}
		}
	})
}
