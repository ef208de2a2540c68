package crawlreport

import (
	"fmt"

	"github.com/darn-ci/darn/repair/internal/crawl"
)

// The size of a state's box, and the distances between columns and between rows.
const (
	boxWidth, boxHeight = 224, 44
	column, row         = 264, 52
)

type graph struct {
	Width, Height int
	Nodes         []*node
	Lines         []line
}

type node struct {
	*crawl.State
	X, Y int
	Out  []crawl.Transition

	children []*node
	parent   *node
}

// line is a transition. Tree is set if it is on a shortest way from the start.
type line struct {
	Path, Label string
	Tree        bool
}

// draw lays the states out as a tree from left to right, each under the one that reaches it soonest.
func draw(states []*crawl.State, transitions []crawl.Transition) (g graph) {
	for _, s := range states {
		g.Nodes = append(g.Nodes, &node{State: s})
	}
	for _, t := range transitions {
		g.Nodes[t.From.ID].Out = append(g.Nodes[t.From.ID].Out, t)
	}
	placed := map[*node]bool{}
	// The app may start in more than one state.
	for _, root := range g.Nodes {
		if placed[root] {
			continue
		}
		placed[root] = true
		for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
			for _, t := range queue[0].Out {
				if to := g.Nodes[t.To.ID]; !placed[to] {
					placed[to], to.parent = true, queue[0]
					queue[0].children, queue = append(queue[0].children, to), append(queue, to)
				}
			}
		}
		g.place(root, 2)
	}
	drawn := map[[2]*node]bool{}
	for _, t := range transitions {
		from, to := g.Nodes[t.From.ID], g.Nodes[t.To.ID]
		if from == to || drawn[[2]*node{from, to}] {
			continue
		}
		drawn[[2]*node{from, to}] = true
		x, y, endY := from.X+boxWidth, from.Y+boxHeight/2, to.Y+boxHeight/2
		g.Lines = append(g.Lines, line{
			fmt.Sprintf("M%d %d C%d %d %d %d %d %d", x, y, x+24, y, to.X-32, endY, to.X, endY), t.Label, to.parent == from,
		})
	}
	return g
}

func (g *graph) place(n *node, x int) {
	n.X, n.Y, g.Width = x, g.Height+2, max(g.Width, x+column)
	for _, child := range n.children {
		g.place(child, x+column)
	}
	if len(n.children) == 0 {
		g.Height += row
	}
}
