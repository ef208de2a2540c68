package page

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a view hierarchy, besides maxElements.
const (
	maxHierarchyMiB = 32
	maxViewDepth    = 200
)

// Platform is the system of a native app. The zero Platform is the web.
type Platform string

// The platforms. Each is also the scheme of its screens' URLs.
const (
	Android Platform = "android"
	IOS     Platform = "ios"
)

// Hierarchy is a native app's screen, from Appium's page source.
type Hierarchy struct {
	Screen *Screen
	// App is the package or the name of the app in front.
	App string
	// Busy is set while a spinner shows, and Crashed while the system says that an app has stopped.
	Busy, Crashed bool

	views   []view // one for each element
	numbers map[*xmlquery.Node]int
}

// view is a node of a hierarchy, in terms that both platforms have.
type view struct {
	node   *xmlquery.Node
	parent int
	end    int // its subtree is views[i:end]
	kids   []int

	class, id, testID, description, text, hint string
	// role is what the class alone says.
	role   string
	bounds image.Rectangle

	clickable, checked, selected, disabled, password, scrolls, hidden, empty bool
}

// ReadHierarchy reads the page source of UiAutomator2 or XCUITest.
func ReadHierarchy(source []byte) (*Hierarchy, error) {
	if len(source) > maxHierarchyMiB<<20 {
		return nil, fmt.Errorf("the view hierarchy is larger than %d MiB, the most that darn reads", maxHierarchyMiB)
	}
	source, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), source) // what is not text fails below
	if source = wellFormed(source); len(bytes.TrimSpace(source)) == 0 {
		return nil, errors.New("the page source is empty")
	}
	if err := checkSize(source); err != nil {
		return nil, err
	}
	document, err := xmlquery.Parse(bytes.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the page source is not well-formed XML: %w", err)
	}
	root := xmlquery.FindOne(document, "/*")
	if root == nil {
		return nil, errors.New("the page source has no views")
	}
	h, platform := &Hierarchy{numbers: map[*xmlquery.Node]int{}}, Android
	switch root.Data {
	case "hierarchy":
		h.collect(root, -1, androidView)
		h.arrangeAndroid()
	case "AppiumAUT", iosPrefix + "Application":
		platform = IOS
		h.collect(root, -1, iosView)
		h.arrangeIOS()
	default:
		return nil, fmt.Errorf("the page source starts with <%.40s>, so it is from neither UiAutomator2 nor XCUITest",
			root.Data)
	}
	h.Screen = h.screen(platform)
	return h, nil
}

var (
	declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)
	references  = regexp.MustCompile(`(&#x?[0-9a-fA-F]{1,7};)+`)
)

// wellFormed mends what devices really send: an emoji as two surrogates, and control characters.
func wellFormed(source []byte) []byte {
	allowed := func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF || !utf8.ValidRune(r) {
			return ' '
		}
		return r
	}
	source = bytes.Map(allowed, declaration.ReplaceAll(source, nil))
	return references.ReplaceAllFunc(source, func(run []byte) (mended []byte) {
		var units []uint16
		for reference := range bytes.SplitSeq(run[2:len(run)-1], []byte(";&#")) {
			digits, hex := bytes.CutPrefix(reference, []byte("x"))
			base := 10
			if hex {
				base = 16
			}
			n, _ := strconv.ParseInt(string(digits), base, 32) // then it is a space
			if utf16.IsSurrogate(rune(n)) {
				units = append(units, uint16(n))
			} else {
				units = utf16.AppendRune(units, rune(n))
			}
		}
		for _, r := range utf16.Decode(units) {
			mended = fmt.Appendf(mended, "&#%d;", allowed(r))
		}
		return mended
	})
}

// checkSize refuses a source before a tree is built of it.
func checkSize(source []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(source))
	for depth, count := 0, 0; ; {
		switch token, _ := decoder.RawToken(); token.(type) { // the parser reports what is malformed
		case nil:
			return nil
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if depth, count = depth+1, count+1; depth > maxViewDepth || count > maxElements {
				return fmt.Errorf("the view hierarchy has more than %d levels or %d views, the most that darn reads",
					maxViewDepth, maxElements)
			}
		}
	}
}

func (h *Hierarchy) collect(n *xmlquery.Node, parent int, read func(*xmlquery.Node) view) {
	v, i := read(n), len(h.views)
	v.node, v.parent = n, parent
	h.views, h.numbers[n] = append(h.views, v), i
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == xmlquery.ElementNode {
			h.views[i].kids = append(h.views[i].kids, len(h.views))
			h.collect(child, i, read)
		}
	}
	h.views[i].end = len(h.views)
}

// holds reports whether view i or one inside it passes the test.
func (h *Hierarchy) holds(i int, test func(view) bool) bool {
	return slices.ContainsFunc(h.views[i:h.views[i].end], test)
}

// above returns the nearest view around view i that has one of the roles, or -1.
func (h *Hierarchy) above(i int, roles ...string) int {
	at := h.views[i].parent
	for at >= 0 && !slices.Contains(roles, h.views[at].role) {
		at = h.views[at].parent
	}
	return at
}

// Select returns the elements that an XPath finds from an element, or from the top if that is -1.
func (h *Hierarchy) Select(path string, from int) (found []int, err error) {
	// The library panics on some expressions that it has compiled.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("evaluate %s: %v", path, cause)
		}
	}()
	expression, err := xpath.Compile(path)
	if err != nil {
		return nil, err
	}
	start := h.views[0].node.Parent
	if from >= 0 {
		start = h.views[from].node
	}
	for _, n := range xmlquery.QuerySelectorAll(start, expression) {
		if i, ok := h.numbers[n]; ok && i != from {
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// Bounds returns where the device has an element, in its own units.
func (h *Hierarchy) Bounds(i int) image.Rectangle { return h.views[i].bounds }

// Size returns the size of the display in those units, or else of what is on it.
func (h *Hierarchy) Size() (size image.Point) {
	for _, i := range append([]int{0}, h.views[0].kids...) {
		size = image.Pt(max(size.X, h.views[i].bounds.Max.X), max(size.Y, h.views[i].bounds.Max.Y))
	}
	return image.Pt(cmp.Or(size.X, 1), cmp.Or(size.Y, 1))
}

func number(n *xmlquery.Node, attribute string) int {
	value, _ := strconv.ParseFloat(n.SelectAttr(attribute), 64) // a missing one is 0
	return int(value)
}
