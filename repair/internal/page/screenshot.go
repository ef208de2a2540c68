package page

import (
	"context"
	"fmt"
	"image"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Picture takes a screenshot of the viewport, and places on it elements of a screen that has just been read.
// outlined may be -1. An outlined element that is out of view is scrolled to, and the page then scrolled back.
func (t Tab) Picture(ctx context.Context, screen *Screen, masked []int, outlined int) (Picture, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	ctx, detach := t.attach(ctx)
	defer detach()
	type viewport struct{ X, Y, Width, Height float64 }
	measure := `((w) => ({ x: w.scrollX, y: w.scrollY, width: w.innerWidth, height: w.innerHeight }))(` + t.window() + `)`
	view, err := chromedp.Run(ctx, chromedp.Evaluate[viewport](measure))
	if err != nil {
		return Picture{}, err
	}
	box := func(i int) image.Rectangle {
		e := screen.Elements[i]
		return image.Rect(e.X, e.Y, e.X+e.Width, e.Y+e.Height)
	}
	// What is fixed to the viewport does not move with the page.
	first := view
	place := func(i int) image.Rectangle {
		if screen.Closest(i, func(at int) bool { return screen.Nodes[at].Floats }) >= 0 {
			return box(i).Sub(image.Pt(int(first.X), int(first.Y)))
		}
		return box(i).Sub(image.Pt(int(view.X), int(view.Y)))
	}
	if outlined >= 0 && (place(outlined).Min.Y > int(view.Height) || place(outlined).Max.Y < 0) {
		scroll := t.window() + `.scrollTo({ top: %v, behavior: 'instant' }), ` + measure
		defer func() { _, _ = chromedp.Run(ctx, chromedp.Evaluate[viewport](fmt.Sprintf(scroll, first.Y))) }()
		view, err = chromedp.Run(ctx,
			chromedp.Evaluate[viewport](fmt.Sprintf(scroll, box(outlined).Min.Y-int(view.Height)/2)))
		if err != nil {
			return Picture{}, err
		}
	}
	params := cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)}
	if t.Frame != "" {
		frame, err := chromedp.Run(ctx, chromedp.Evaluate[viewport](t.frameElement()+`.getBoundingClientRect().toJSON()`))
		if err != nil {
			return Picture{}, err
		}
		params.Clip = &cdppage.Viewport{X: frame.X, Y: frame.Y, Width: frame.Width, Height: frame.Height, Scale: 1}
	}
	shot, err := chromedp.Call(ctx, cdppage.CaptureScreenshot, params)
	if err != nil {
		return Picture{}, err
	}
	p := Picture{Data: shot.Data, Width: int(view.Width)}
	for _, i := range masked {
		// In a frame that scrolls, a field's place is not known.
		root := screen.Closest(i, func(at int) bool { return screen.Elements[at].Tag == "html" })
		if root > 0 && screen.Nodes[root].Scrolls {
			i = screen.Nodes[root].Parent
		}
		p.Masks = append(p.Masks, place(i))
	}
	if outlined >= 0 {
		p.Outline = place(outlined)
	}
	return p, nil
}
