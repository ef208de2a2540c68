package page

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// ActivityScript has to run in every document before its own scripts, for Activity to be known.
//
//go:embed activity.js
var ActivityScript string

// PasswordScript has to run there too. It gives a function named __darnPassword what gets into a password field, as
// JSON: "text", and "earlier" if that is what the field held a keystroke before.
//
//go:embed passwords.js
var PasswordScript string

const (
	maxBody   = 200_000
	maxBodies = 50
	// A request that has been open this long is a long poll, and nothing to wait for.
	longPoll = 15 * time.Second
)

// errDialog means that the page cannot be read, because it waits for an answer to alert() or confirm().
var errDialog = errors.New("the page waits for an answer to a dialog of the browser")

// Watcher follows a tab for a framework that cannot do that itself.
type Watcher struct {
	Tab
	// Close ends the watch.
	Close func()

	ctx  context.Context
	tell func(Event)

	mu      sync.Mutex
	frames  frameSet
	open    map[network.RequestID]openRequest
	fetched []network.RequestID
	served  map[string]network.RequestID // the latest request for each document, script and style sheet
	dialog  bool
	fence   Fence
	origin  string // the one that the page may not leave
	stopped []string
}

type openRequest struct {
	Event
	since time.Time
}

func newWatcher(t Tab, tell func(Event)) *Watcher {
	return &Watcher{
		Tab: t, tell: tell, frames: newFrameSet(t),
		open: map[network.RequestID]openRequest{}, served: map[string]network.RequestID{},
	}
}

// Watch tells of what the tab does until ctx ends. tell must not block.
func (t Tab) Watch(ctx context.Context, tell func(Event)) (*Watcher, error) {
	w := newWatcher(t, tell)
	w.ctx, w.Close = t.attach(ctx, chromedp.WithListener(w.listen))
	page, err := t.frameID(w.ctx)
	w.mu.Lock()
	w.frames.page = page
	w.mu.Unlock()
	if err == nil {
		_, err = chromedp.Call(w.ctx, network.Enable, network.EnableParams{})
	}
	if err == nil {
		_, err = chromedp.Call(w.ctx, runtime.AddBinding, runtime.AddBindingParams{Name: "__darnPassword"})
	}
	if err == nil {
		_, err = chromedp.Call(w.ctx, cdppage.AddScriptToEvaluateOnNewDocument,
			cdppage.AddScriptToEvaluateOnNewDocumentParams{
				Source: ActivityScript + PasswordScript, RunImmediately: new(true),
			})
	}
	if err != nil {
		w.Close()
		return nil, fmt.Errorf("watch the page: %w", err)
	}
	return w, nil
}

func bare(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return fmt.Sprintf("%.500s", u.Scheme+"://"+u.Host+u.EscapedPath())
}

var bodyWord = regexp.MustCompile(`[\pL\d_-]+`)

func body(r *network.Request) (data []byte) {
	for _, entry := range r.PostDataEntries {
		data = append(data, entry.Bytes...)
	}
	return data[:min(len(data), maxBody)]
}

// digest leaves out the words with digits, since ids, times and tokens differ between runs.
func digest(r *network.Request) string {
	words := slices.DeleteFunc(bodyWord.FindAllString(string(body(r)), -1), func(w string) bool {
		return strings.ContainsAny(w, "0123456789")
	})
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(words, " "))))
}

func (w *Watcher) listen(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	isData := func(t network.ResourceType) bool {
		return t == network.ResourceTypeXHR || t == network.ResourceTypeFetch
	}
	isPage := func(t network.ResourceType, frame cdp.FrameID) bool {
		return t == network.ResourceTypeDocument && frame == w.frames.page
	}
	if w.frames.ignores(event) {
		return
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		about := Event{Kind: Request, Method: e.Request.Method, URL: bare(e.Request.URL), Body: digest(e.Request)}
		if isData(e.Type) || e.Type == network.ResourceTypeDocument || e.Type == network.ResourceTypeScript {
			w.open[e.RequestID] = openRequest{about, time.Now()}
		}
		if isPage(e.Type, e.FrameID) {
			about.Kind = Navigation
		}
		if about.Kind == Navigation || isData(e.Type) {
			w.tell(about)
		}
	case *network.EventResponseReceived:
		request, matters := w.open[e.RequestID]
		answer := Event{Kind: Failure, Method: request.Method, URL: request.URL, Status: int(e.Response.Status)}
		if strings.Contains(e.Response.MimeType, "event-stream") {
			delete(w.open, e.RequestID)
		} else if isData(e.Type) {
			w.fetched = append(w.fetched[max(len(w.fetched)+1-maxBodies, 0):], e.RequestID)
		} else if matters || e.Type == network.ResourceTypeStylesheet {
			w.served[strings.SplitN(e.Response.URL, "#", 2)[0]] = e.RequestID
		}
		if isPage(e.Type, e.FrameID) {
			answer.Kind = Loaded
		}
		if matters && (answer.Kind == Loaded || answer.Status >= http.StatusBadRequest) {
			w.tell(answer)
		}
	case *network.EventLoadingFinished:
		delete(w.open, e.RequestID)
	case *network.EventLoadingFailed:
		if request, matters := w.open[e.RequestID]; matters && !strings.Contains(e.ErrorText, "ABORTED") {
			w.tell(Event{Kind: Failure, Method: request.Method, URL: request.URL, Text: e.ErrorText})
		}
		delete(w.open, e.RequestID)
	case *cdppage.EventFrameNavigated:
		if e.Frame.ParentID == "" || e.Frame.ID == w.frames.page {
			// The old document's requests end without a word.
			clear(w.open)
		}
	case *cdppage.EventNavigatedWithinDocument:
		if e.FrameID == w.frames.page {
			w.tell(Event{Kind: Navigation, Method: http.MethodGet, URL: bare(e.URL)})
		}
	case *cdppage.EventJavascriptDialogOpening:
		w.dialog = true
	case *cdppage.EventJavascriptDialogClosed:
		w.dialog = false
	case *runtime.EventExceptionThrown:
		text, _, _ := strings.Cut(cmp.Or(e.ExceptionDetails.Exception, &runtime.RemoteObject{}).Description, "\n")
		w.tell(Event{Kind: Crash, Text: fmt.Sprintf("%.300s", cmp.Or(text, e.ExceptionDetails.Text))})
	case *runtime.EventConsoleAPICalled:
		if e.Type == runtime.ConsoleAPICalledTypeError && len(e.Args) > 0 {
			w.tell(Event{
				Kind: Console,
				Text: fmt.Sprintf("%.300s", cmp.Or(e.Args[0].Description, strings.Trim(string(e.Args[0].Value), `"`))),
			})
		}
	case *runtime.EventBindingCalled:
		if e.Name == "__darnPassword" {
			w.tell(Event{Kind: Password, Text: e.Payload})
		}
	case *fetch.EventRequestPaused:
		w.check(e)
	}
}

// Blocked returns an error while a dialog of the browser is open. Any command might then dismiss it.
func (w *Watcher) Blocked() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dialog {
		return errDialog
	}
	return nil
}

// Activity says whether the page is still at work.
func (w *Watcher) Activity() (Activity, error) {
	if err := cmp.Or(w.Blocked(), w.ctx.Err()); err != nil {
		return Activity{}, err
	}
	ctx, cancel := context.WithTimeout(w.ctx, 2*time.Second)
	defer cancel()
	a, err := chromedp.Run(ctx, chromedp.Evaluate[Activity](w.window()+`[Symbol.for('darn.activity')]?.() ?? { quiet: 60000 }`))
	a.Busy = a.Busy || err != nil // it is between two documents
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, request := range w.open {
		if time.Since(request.since) < longPoll {
			a.Requests++
		}
	}
	return a, nil
}

// Fetched returns the bodies of the data that the page has fetched, where the browser still has them.
func (w *Watcher) Fetched() (bodies []string) {
	w.mu.Lock()
	requests := slices.Clone(w.fetched)
	w.mu.Unlock()
	for _, id := range requests {
		got, err := chromedp.Call(w.ctx, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
		if err == nil {
			bodies = append(bodies, string(got.Body[:min(len(got.Body), maxBody)]))
		}
	}
	return bodies
}

// Fence puts one around the page, in place of any other. It returns the requests that were stopped since the last call.
func (w *Watcher) Fence(fence Fence) ([]string, error) {
	if err := w.Blocked(); err != nil {
		return nil, err
	}
	origin, err := chromedp.Run(w.ctx, chromedp.Evaluate[string](w.window()+`.location.origin`))
	w.mu.Lock()
	stopped := w.stopped
	w.fence, w.origin, w.stopped = fence, origin, nil
	w.mu.Unlock()
	switch {
	case fence == "":
		_, err = chromedp.Call(w.ctx, fetch.Disable, cdp.Empty{})
	case err == nil:
		_, err = chromedp.Call(w.ctx, fetch.Enable, fetch.EnableParams{})
	}
	return stopped, err
}

var readingQuery = regexp.MustCompile(`^\s*(query\b|\{)`)

func onlyReads(r *network.Request) bool {
	var graphQL struct{ Query string }
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) ||
		json.Unmarshal(body(r), &graphQL) == nil && readingQuery.MatchString(graphQL.Query) &&
			!strings.Contains(graphQL.Query, "mutation")
}

// check lets a request through the fence, or stops it. A listener may send no command, so that is done aside.
func (w *Watcher) check(e *fetch.EventRequestPaused) {
	leaves := e.ResourceType == network.ResourceTypeDocument && e.FrameID == w.frames.page &&
		!strings.HasPrefix(bare(e.Request.URL)+"/", w.origin+"/")
	if (w.fence == OnOrigin || onlyReads(e.Request)) && !leaves || !w.frames.holds(e.FrameID) {
		go func() {
			_, _ = chromedp.Call(w.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		}()
		return
	}
	w.stopped = append(w.stopped, e.Request.Method+" "+bare(e.Request.URL))
	go func() {
		_, _ = chromedp.Call(w.ctx, fetch.FailRequest,
			fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
	}()
}
