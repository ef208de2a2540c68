package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// maxSources is how much of a page's sources is read, in bytes.
const maxSources = 32 << 20

// Sources is the text that a page and its frames were served.
type Sources struct {
	// Code holds the markup and the scripts, which can make an element. Styles can only describe one.
	Code, Styles string
}

var styleElement = regexp.MustCompile(`(?is)<style\b.*?</style>`)

// Sources reads what the browser holds of the tab's documents, scripts and styles. It sends no request.
func (t Tab) Sources(ctx context.Context) (Sources, error) {
	return t.sources(ctx, func(string) string { return "" })
}

// Sources is that of the tab. It also has what the browser has not cached, as when a proxy forbids that.
func (w *Watcher) Sources(ctx context.Context) (Sources, error) {
	return w.sources(ctx, func(url string) string {
		w.mu.Lock()
		request := w.served[url]
		w.mu.Unlock()
		got, err := chromedp.Call(w.ctx, network.GetResponseBody, network.GetResponseBodyParams{RequestID: request})
		if err != nil {
			return "" // it is still loading, or has failed to
		}
		return string(got.Body) + "\n"
	})
}

// sources gets from uncached what the browser has no copy of.
func (t Tab) sources(ctx context.Context, uncached func(url string) string) (Sources, error) {
	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	ctx, detach := t.attach(ctx)
	defer detach()
	tree, err := chromedp.Call(ctx, cdppage.GetResourceTree, cdp.Empty{})
	if err != nil {
		return Sources{}, fmt.Errorf("list the page's sources: %w", err)
	}
	frames := []*cdppage.FrameResourceTree{tree.FrameTree}
	if t.Frame != "" {
		page, err := t.frameID(ctx)
		if err != nil {
			return Sources{}, fmt.Errorf("list the page's sources: %w", err)
		}
		frames = slices.DeleteFunc(tree.FrameTree.ChildFrames, func(f *cdppage.FrameResourceTree) bool { return f.Frame.ID != page })
	}
	var code, styles strings.Builder
	for ; len(frames) > 0; frames = frames[1:] {
		frame := frames[0]
		frames = append(frames, frame.ChildFrames...)
		content := func(url string) string {
			got, err := chromedp.Call(ctx, cdppage.GetResourceContent,
				cdppage.GetResourceContentParams{FrameID: frame.Frame.ID, URL: url})
			if err != nil {
				return uncached(url)
			}
			return string(got.Content) + "\n"
		}
		document := content(frame.Frame.URL)
		code.WriteString(styleElement.ReplaceAllString(document, ""))
		styles.WriteString(strings.Join(styleElement.FindAllString(document, -1), "\n"))
		for _, r := range frame.Resources {
			switch r.Type {
			case network.ResourceTypeScript:
				code.WriteString(content(r.URL))
			case network.ResourceTypeStylesheet:
				styles.WriteString(content(r.URL))
			default:
			}
			if code.Len()+styles.Len() > maxSources {
				return Sources{}, fmt.Errorf("the page has over %d MiB of sources", maxSources>>20)
			}
		}
	}
	return Sources{Code: code.String(), Styles: styles.String()}, ctx.Err()
}
