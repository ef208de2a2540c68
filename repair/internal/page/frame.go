package page

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Where in a tab the page under test is: at the top, or in a frame of the framework's own page.

// window returns an expression for the page's window.
func (t Tab) window() string {
	if t.Frame == "" {
		return "window"
	}
	return t.frameElement() + ".contentWindow"
}

func (t Tab) frameElement() string { return fmt.Sprintf("document.querySelector(%q)", t.Frame) }

// frameNode describes the iframe that holds the page.
func (t Tab) frameNode(ctx context.Context) (*cdp.Node, error) {
	frame, err := chromedp.Run(ctx, chromedp.Evaluate[*runtime.RemoteObject](t.frameElement()))
	if err != nil {
		return nil, err
	}
	return describeFrame(ctx, frame.ObjectID)
}

// frameID returns that of the page.
func (t Tab) frameID(ctx context.Context) (cdp.FrameID, error) {
	if t.Frame == "" {
		return cdp.FrameID(t.Target), nil
	}
	frame, err := t.frameNode(ctx)
	if err != nil {
		return "", err
	}
	return frame.FrameID, nil
}

// document returns the page's.
func (t Tab) document(ctx context.Context) (runtime.RemoteObjectID, error) {
	if t.Frame != "" {
		frame, err := t.frameNode(ctx)
		if err != nil {
			return "", err
		}
		return resolve(ctx, frame.ContentDocument)
	}
	document, err := chromedp.Run(ctx, chromedp.Evaluate[*runtime.RemoteObject]("document"))
	if err != nil {
		return "", err
	}
	return document.ObjectID, nil
}

// frameSet tells what the page and its frames do from what the rest of the tab does.
type frameSet struct {
	page     cdp.FrameID
	whole    bool // the tab has nothing else
	parents  map[cdp.FrameID]cdp.FrameID
	contexts map[runtime.ExecutionContextID]cdp.FrameID
}

func newFrameSet(t Tab) frameSet {
	return frameSet{
		whole: t.Frame == "", parents: map[cdp.FrameID]cdp.FrameID{}, contexts: map[runtime.ExecutionContextID]cdp.FrameID{},
	}
}

func (s frameSet) holds(frame cdp.FrameID) bool {
	for frame != "" && frame != s.page {
		frame = s.parents[frame]
	}
	return s.whole || frame != ""
}

// ignores follows the tab's frames by its events, and reports whether one comes from outside the page.
func (s frameSet) ignores(event any) bool {
	switch e := event.(type) {
	case *cdppage.EventFrameAttached:
		s.parents[e.FrameID] = e.ParentFrameID
	case *runtime.EventExecutionContextCreated:
		var about struct{ FrameID cdp.FrameID }
		_ = json.Unmarshal(e.Context.AuxData, &about) // a worker's has no frame
		s.contexts[e.Context.ID] = about.FrameID
	case *network.EventRequestWillBeSent:
		return !s.holds(e.FrameID)
	case *network.EventResponseReceived:
		return !s.holds(e.FrameID)
	case *runtime.EventExceptionThrown:
		return !s.holds(s.contexts[e.ExceptionDetails.ExecutionContextID])
	case *runtime.EventConsoleAPICalled:
		return !s.holds(s.contexts[e.ExecutionContextID])
	}
	return false
}
