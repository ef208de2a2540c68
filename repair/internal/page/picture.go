package page

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	_ "image/png" // what devices and browsers send

	"golang.org/x/image/draw"
)

const (
	maxPixels   = 40_000_000
	pictureSide = 1280 // the longer one, at most
)

// Picture is a screenshot, and where things are on it.
type Picture struct {
	// Data is a PNG or a JPEG.
	Data []byte
	// Width is that of the whole picture, in the units of the rectangles.
	Width int
	// Masks are painted over, and a line is drawn around Outline unless that is empty.
	Masks   []image.Rectangle
	Outline image.Rectangle
}

// JPEG returns the picture with its masks and its outline, made smaller if need be.
func (p Picture) JPEG() ([]byte, error) {
	if size, _, err := image.DecodeConfig(bytes.NewReader(p.Data)); err != nil || size.Width*size.Height > maxPixels ||
		p.Width <= 0 {
		return nil, fmt.Errorf("the screenshot is not a PNG or JPEG of at most %d pixels", maxPixels)
	}
	shot, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil {
		return nil, fmt.Errorf("read the screenshot: %w", err)
	}
	size := shot.Bounds().Size()
	if longer := max(size.X, size.Y); longer > pictureSide {
		size = size.Mul(pictureSide).Div(longer)
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.ApproxBiLinear.Scale(canvas, canvas.Rect, shot, shot.Bounds(), draw.Src, nil)
	place := func(r image.Rectangle) image.Rectangle {
		return image.Rectangle{r.Min.Mul(size.X).Div(p.Width), r.Max.Mul(size.X).Div(p.Width)}
	}
	paint := func(r image.Rectangle, c color.RGBA) {
		draw.Draw(canvas, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	for _, mask := range p.Masks {
		paint(place(mask).Inset(-1), color.RGBA{0xc8, 0xcc, 0xd2, 0xff})
	}
	if !p.Outline.Empty() {
		const gap, line = 3, 4
		outer := place(p.Outline).Inset(-gap - line).Intersect(canvas.Rect)
		inner := outer.Inset(line)
		for _, side := range []image.Rectangle{
			{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {image.Pt(outer.Min.X, inner.Max.Y), outer.Max},
			{outer.Min, image.Pt(inner.Min.X, outer.Max.Y)}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
		} {
			paint(side, color.RGBA{0xe0, 0x1e, 0x5a, 0xff})
		}
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 70})
	return out.Bytes(), err
}

// Filled reports whether element i is a field that may show what was typed.
func (s *Screen) Filled(i int) bool {
	e, n := s.Elements[i], s.Nodes[i]
	return !e.Hidden && (n.Editable || !n.Empty && (e.Role == "textbox" || e.Role == "searchbox" ||
		e.Role == "spinbutton" || e.Tag == "input" && e.Role == "combobox"))
}
