package trace

import (
	"cmp"
	"encoding/json"
	"strings"
)

const (
	maxNodes = 200_000
	maxDepth = 400
	maxSheet = 8 << 20
)

// mainFrame stands for the top frame's id among the snapshots of a step.
const mainFrame = ""

// snapshot is one frame at one moment. A node is a text, [tag, attributes, children...], or [[k, i]], which stands for
// the node i, in post-order, of the frame's snapshot k earlier.
type snapshot struct {
	CallID, Phase, SnapshotName string
	FrameID, FrameURL           string
	IsMainFrame                 bool
	Viewport                    Size
	HTML                        json.RawMessage

	place int // among those of its frame
	root  any
	nodes []any
}

// Size is that of a viewport.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Page is all that is needed to show a page again.
type Page struct {
	URL      string `json:"url"`
	Viewport Size   `json:"viewport"`
	Root     *Node  `json:"root"`
	// Sheets holds the style sheets, by address.
	Sheets map[string]string `json:"sheets"`
}

// Node is a text or an element. A frame has the root of its document as its child.
type Node struct {
	Text       string            `json:"text,omitempty"`
	Tag        string            `json:"tag,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Children   []*Node           `json:"children,omitempty"`
}

func (r reader) takeSnapshot(data []byte) {
	s := new(snapshot)
	if json.Unmarshal(data, s) != nil {
		return
	}
	s.place = len(r.frames[s.FrameID])
	r.frames[s.FrameID] = append(r.frames[s.FrameID], s)
	step := r.steps[s.CallID]
	if step == nil {
		return
	}
	// Older traces have a name such as input@call@7 in place of a phase.
	name, _, _ := strings.Cut(s.SnapshotName, "@")
	phase := cmp.Or(s.Phase, strings.Replace(name, "input", "action", 1))
	if step.snapshots[phase] == nil {
		step.snapshots[phase] = map[string]*snapshot{}
	}
	frame := s.FrameID
	if s.IsMainFrame {
		frame = mainFrame
	}
	step.snapshots[phase][frame] = s
}

// parse fills in the root and the nodes that later snapshots may refer to.
func (s *snapshot) parse() {
	if s.root != nil || json.Unmarshal(s.HTML, &s.root) != nil {
		return
	}
	var visit func(n any)
	visit = func(n any) {
		element, _ := n.([]any)
		if len(element) > 0 {
			if _, isReference := element[0].([]any); isReference {
				return
			}
		}
		for _, child := range element[min(len(element), 2):] {
			visit(child)
		}
		s.nodes = append(s.nodes, n)
	}
	visit(s.root)
}

// Page returns the page as an action found it, or as any other step left it. It returns nil if the trace lacks that.
func (t *Trace) Page(step *Step) *Page {
	p := t.document(step, new(int))
	if p != nil {
		p.Sheets = t.styleSheets()
	}
	return p
}

func (t *Trace) styleSheets() map[string]string {
	sheets, size := map[string]string{}, uint64(0)
	for address, entry := range t.sheets {
		if entry != nil && entry.UncompressedSize64 <= maxSheet-size {
			data, _ := unpack(entry) // the page is then shown without it
			sheets[address], size = string(data), size+entry.UncompressedSize64
		}
	}
	return sheets
}

// document is Page without the style sheets. It adds the nodes that it has built to visited.
func (t *Trace) document(step *Step, visited *int) *Page {
	phases := []string{"after", "before"}
	if step.Acts && !step.Failed {
		phases = []string{"action", "before"}
	}
	for _, phase := range phases {
		top := step.snapshots[phase][mainFrame]
		if top == nil {
			continue
		}
		b := builder{Trace: t, together: step.snapshots[phase]}
		top.parse()
		p := &Page{URL: top.FrameURL, Viewport: top.Viewport, Root: b.build(top, top.root, 0)}
		if *visited += b.count; b.count > maxNodes || p.Root == nil || !strings.HasPrefix(p.URL, "http") {
			return nil
		}
		return p
	}
	return nil
}

type builder struct {
	*Trace
	together map[string]*snapshot
	count    int
}

func (b *builder) build(s *snapshot, n any, depth int) *Node {
	b.count++
	if depth > maxDepth {
		b.count = maxNodes + 1
	}
	element, _ := n.([]any)
	if text, ok := n.(string); ok {
		return &Node{Text: text}
	} else if len(element) == 0 || b.count > maxNodes {
		return nil
	}
	if reference, ok := element[0].([]any); ok && len(reference) == 2 {
		back, _ := reference[0].(float64)
		at, _ := reference[1].(float64)
		if back < 1 || back > float64(s.place) {
			return nil
		}
		earlier := b.frames[s.FrameID][s.place-int(back)]
		earlier.parse()
		if at < 0 || at >= float64(len(earlier.nodes)) {
			return nil
		}
		return b.build(earlier, earlier.nodes[int(at)], depth)
	}
	node := &Node{Attributes: map[string]string{}}
	node.Tag, _ = element[0].(string)
	attributes, _ := element[min(len(element)-1, 1)].(map[string]any)
	for name, value := range attributes {
		node.Attributes[name], _ = value.(string)
	}
	children := element[min(len(element), 2):]
	if id, isFrame := strings.CutPrefix(node.Attributes["src"], "/snapshot/"); isFrame && b.together[id] != nil {
		s = b.together[id]
		s.parse()
		children = []any{s.root}
	}
	for _, child := range children {
		if built := b.build(s, child, depth+1); built != nil {
			node.Children = append(node.Children, built)
		}
	}
	return node
}
