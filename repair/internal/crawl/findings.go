package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxTrims is how many replays may go into shortening the way to one defect.
const maxTrims = 8

// Finding is a defect that has shown again in a new visit.
type Finding struct {
	Kind Kind
	// Text says what is wrong, and Steps how to get there from the start, by the shortest way found.
	Text  string
	Steps []string
	// Route is where it shows, and Picture a JPEG of that, or nil.
	Route   string
	Picture []byte
}

// String returns the finding as one sentence.
func (f Finding) String() string {
	when := "on opening the app"
	if len(f.Steps) > 0 {
		when = "after you " + strings.Join(f.Steps, ", then ")
	}
	return fmt.Sprintf("%s%s at %s: %s, %s.", strings.ToUpper(string(f.Kind[:1])), f.Kind[1:], f.Route,
		strings.TrimSuffix(f.Text, "."), when)
}

func (t *tab) finding(kind Kind, text string, way path) *Finding {
	f := &Finding{Kind: kind, Text: text, Route: t.snapshot.route, Picture: t.Photograph()}
	for _, e := range way {
		f.Steps = append(f.Steps, e.describe())
	}
	return f
}

// ByGravity puts the gravest findings first.
func ByGravity(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return slices.Index(gravity, a.Kind) - slices.Index(gravity, b.Kind)
	})
}

// Findings replays each symptom, the gravest first, for as long as the limit allows. It returns those that show again,
// and counts those that do not and those that there was no time for.
func (m *Model) Findings(ctx context.Context, limit time.Duration) (findings []Finding, fleeting, left int) {
	start := time.Now()
	suspects := slices.Clone(m.suspects)
	slices.SortStableFunc(suspects, func(a, b *suspect) int {
		return slices.Index(gravity, a.kind) - slices.Index(gravity, b.kind)
	})
	r := replayer{m, map[string]*replayed{}}
	for n, s := range suspects {
		if ctx.Err() != nil || time.Since(start) > limit {
			return findings, fleeting, len(suspects) - n
		}
		if f := r.shortest(s); f != nil {
			findings = append(findings, *f)
		} else {
			fleeting++
		}
	}
	return findings, fleeting, 0
}

// replayer follows each way once, since one replay may show several suspects.
type replayer struct {
	*Model
	done map[string]*replayed
}

// replayed is what the end of a way shows.
type replayed struct {
	symptoms []symptom
	finding  Finding
}

// shows returns a suspect as it shows at the end of a way, or nil.
func (r replayer) shows(s *suspect, way path) *Finding {
	id := ""
	for _, e := range way {
		id += fmt.Sprintf("%p", e)
	}
	end := r.done[id]
	if end == nil {
		end = new(replayed)
		r.done[id] = end
		if t := r.replay(way); t != nil {
			end.symptoms = t.symptoms(s.edge.enters())
			end.finding = *t.finding("", "", way)
			t.Close()
		}
	}
	at := slices.IndexFunc(end.symptoms, s.same)
	if at < 0 {
		return nil
	}
	f := end.finding
	f.Kind, f.Text = s.kind, end.symptoms[at].text
	return &f
}

// shortest returns a suspect as it shows at the end of the shortest way found, or nil.
func (r replayer) shortest(s *suspect) *Finding {
	if s.edge == nil {
		return r.shows(s, nil)
	}
	for n, way := range r.approaches(s.edge, s.path) {
		found := r.shows(s, way)
		if found == nil {
			continue
		}
		// The first way is the shortest in the graph. In a longer one, not every write may be needed.
		// The last goes first, since it may need those before it.
		for at, trims := len(way)-2, 0; n > 0 && at >= 0 && trims < maxTrims; at-- {
			if !way[at].writes {
				continue
			}
			trims++
			head := way[:at]
			for len(head) > 0 && !head[len(head)-1].writes {
				head = head[:len(head)-1]
			}
			without := r.bridged(head, way[at+1:])
			if f := r.shows(s, without); f != nil && len(without) < len(way) {
				found, way, at = f, without, len(head)
			}
		}
		return found
	}
	return nil
}

// bridged joins two parts of a path, by the shortest way from the end of the first to the second one's first write.
func (m *Model) bridged(head, tail path) path {
	from := m.views[0]
	if len(head) > 0 {
		from = head[len(head)-1].to
	}
	for len(tail) > 1 && !tail[0].writes {
		tail = tail[1:]
	}
	bridge, known := ways(from, func(e *edge) bool { return !e.writes })[tail[0].from]
	if !known {
		bridge = m.causes[tail[0].key] // most pages have the links that the first one has
	}
	return head.then(bridge...).then(tail...)
}
