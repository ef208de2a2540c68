package pagetools

import (
	"cmp"
	"context"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/view"
)

const nothingFound = "(nothing)"

// ReadPage returns the tool that shows a page, or a part of it.
func (k *Kit) ReadPage() agent.Tool {
	type arguments struct {
		Search  string `json:"search,omitempty" description:"words in any text, role or attribute; | separates alternatives"`
		Element int    `json:"element,omitempty" description:"show all inside this one"`
		Base    bool   `json:"base,omitempty" description:"the same page on the base deployment"`
	}
	return tool(k, "read_page",
		"Shows or searches the whole page, with frames and shadow roots. A search finds hidden elements too.",
		func(_ context.Context, p *Page, a arguments) (agent.Answer, error) {
			o := view.Options{Room: k.Room, Mask: p.Mask, OnlyMatches: a.Search != ""}
			for word := range strings.SplitSeq(a.Search, "|") {
				if word = strings.TrimSpace(word); word != "" {
					o.Words = append(o.Words, word)
				}
			}
			switch {
			case a.Base && p.Base == nil:
				return agent.Answer{}, agent.Refuse("there is no such page of a base deployment")
			case a.Base:
				if a.Search == "" {
					o.Marked = p.Used
				}
				return agent.Answer{}.Showing("The page on the base", cmp.Or(view.Of(p.Base, o), nothingFound)), nil
			case a.Element != 0:
				at, err := k.Element(p, a.Element)
				if err != nil {
					return agent.Answer{}, err
				}
				o.Inside = []int{at}
			}
			return agent.Answer{}.Showing("The page", k.View(p, o)), nil
		})
}

// Screenshot returns the tool that pictures the page.
func (k *Kit) Screenshot() agent.Tool {
	return tool(k, "screenshot", "Takes a picture of the page.",
		func(ctx context.Context, p *Page, _ struct{}) (agent.Answer, error) {
			picture, err := p.Photograph(ctx)
			if err != nil {
				return agent.Answer{}, agent.Refusal(err.Error())
			}
			return agent.Answer{Text: "Filled fields are painted over.", Image: picture}, nil
		})
}

// SearchSources returns the tool that finds a text in what the page was served.
func (k *Kit) SearchSources() agent.Tool {
	type arguments struct {
		Text string `json:"text"`
	}
	const around, most = 160, 6
	return tool(k, "search_sources", "Finds a text in the markup, scripts and styles that the page was served.",
		func(ctx context.Context, p *Page, a arguments) (agent.Answer, error) {
			sources, err := p.Sources(ctx)
			if err != nil || a.Text == "" {
				return agent.Answer{}, cmp.Or(err, agent.Refuse("give a text"))
			}
			var found []string
			for rest := p.Mask(sources.Code + "\n" + sources.Styles); len(found) < most; {
				at := strings.Index(rest, a.Text)
				if at < 0 {
					break
				}
				end := min(at+len(a.Text)+around, len(rest))
				found, rest = append(found, prompt.Flat(strings.ToValidUTF8(rest[max(at-around, 0):end], ""))), rest[end:]
			}
			return agent.Answer{}.Showing("Found", cmp.Or(strings.Join(found, "\n"), nothingFound)), nil
		})
}
