package main

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/darn-ci/darn/repair/match/matchtest"
)

// theme is how a generated app's UI library writes its markup.
type theme struct {
	prefix          string // of every class; "css" makes them hashes
	salt            int    // changes the hashes, the generated ids and the choice of class names
	attribute       string // what names a part: id, class, data-testid or a data attribute
	button          string // the opening of a button's tag
	wrappers        int    // around each region
	captions        bool   // labels are in a span of their own
	tooltips        bool   // icon buttons have a label
	margin, spacing int    // in pixels, and in percent
	banner          bool
	drawer          bool // a hidden copy of the navigation
}

var (
	prefixes   = []string{"app", "ui", "kit", "x", "css"}
	attributes = []string{"id", "class", "data-testid", "data-action", "data-command"}
	buttons    = []string{`button`, `button type="button"`, `div role="button"`, `a href="#"`}
	classWords = map[string][]string{
		"button": {"btn", "button"}, "box": {"panel", "card"}, "item": {"item", "entry"}, "chip": {"tag", "chip"},
		"title": {"title", "heading"}, "note": {"message", "hint"}, "value": {"value", "amount"},
	}
)

func (g *generator) theme() theme {
	return theme{
		prefix: pick(g, prefixes), salt: g.IntN(1000), attribute: pick(g, attributes), button: pick(g, buttons),
		wrappers: g.IntN(3),
		margin:   g.IntN(400), spacing: 80 + g.IntN(70),
		captions: g.chance(0.5), tooltips: g.chance(0.6), banner: g.chance(0.3), drawer: g.chance(0.3),
	}
}

// restyle changes a theme a little, or as a new major version of its library would.
func (g *generator) restyle(t theme) theme {
	next := g.theme()
	switch g.IntN(4) {
	case 0:
		return next
	case 1:
		next.attribute, next.tooltips = t.attribute, t.tooltips
		return next
	case 2:
		t.prefix, t.salt = next.prefix, next.salt
	default:
		t.attribute, t.banner = next.attribute, next.banner
	}
	return t
}

func (t theme) class(sort string) string {
	if t.prefix == "css" {
		return fmt.Sprintf("css-%x", crc32.ChecksumIEEE(fmt.Append(nil, sort, t.salt)))
	}
	if words := classWords[sort]; words != nil {
		sort = words[t.salt%len(words)]
	}
	return t.prefix + "-" + sort
}

// element writes a tag of some sort. An empty name gives it no attribute of its own.
func (t theme) element(tag, sort, key, name, content string) string {
	class, own := t.class(sort), ""
	switch {
	case name == "":
	case t.attribute == "class":
		class += " " + strings.TrimPrefix(t.prefix+"-", "css-") + name
	default:
		own = fmt.Sprintf(" %s=%q", t.attribute, name)
	}
	closing, _, _ := strings.Cut(tag, " ")
	return fmt.Sprintf("<%s class=%q key=%q%s>%s</%s>", tag, class, key, own, content, closing)
}

func (t theme) caption(label string) string {
	if t.captions {
		return t.element("span", "label", "", "", label)
	}
	return label
}

// screen renders the regions, at the theme's margin and spacing.
func (t theme) screen(regions []region) matchtest.Page {
	page := matchtest.Parse(t.render(regions))
	for i, e := range page.Elements {
		scale := func(n int) int { return n * t.spacing / 100 }
		if !e.Hidden {
			at := &page.Elements[i]
			at.X, at.Y, at.Width, at.Height = t.margin+scale(e.X), scale(e.Y), scale(e.Width), scale(e.Height)
		}
	}
	return page
}

func (t theme) render(regions []region) string {
	var page strings.Builder
	if t.banner {
		page.WriteString("<header><h1>Acme</h1><p>A new version is out</p></header>")
	}
	for _, r := range regions {
		page.WriteString(strings.Repeat("<div>", t.wrappers) + t.region(r) + strings.Repeat("</div>", t.wrappers))
		if r.widget == "nav" && t.drawer {
			page.WriteString("<div hidden>" + strings.ReplaceAll(t.region(r), " key=", " data-state=") + "</div>")
		}
	}
	return page.String()
}

func (t theme) region(r region) string {
	name := func(p part) string {
		if r.bare {
			return ""
		}
		return p.name
	}
	actions := func(prefix string) (out string) {
		for _, a := range r.actions {
			out += t.element(t.button, "button", prefix+a.key, name(a), t.caption(a.label))
		}
		return out
	}
	var body string
	for i, p := range r.parts {
		if r.widget == "table" {
			body += t.element("tr", "row", "row"+p.key, "",
				fmt.Sprintf("<td>%s</td><td>%s</td><td>%s</td>", p.label, p.value, actions("row"+p.key)))
		} else {
			body += t.part(r, p, name(p), fmt.Sprintf(":r%d:", t.salt%7+10*len(r.key)+i)+r.key)
		}
	}
	heading, tag := t.element("h2", "title", r.key+"-title", "", r.title), "section"
	if r.note {
		heading += t.element("p", "note", r.key+"-note-value", "", "Updated "+r.name)
	}
	switch r.widget {
	case "table":
		body = "<table>" + body + "</table>"
	case "nav", "menu":
		body = "<ul>" + body + "</ul>"
	case "form":
		tag, body = "form", body+t.element("div", "actions", "", "", actions(""))
	case "dialog":
		tag, body = `div role="dialog"`, t.element("div", "body", "", "", body)+
			t.element("div", "footer", "", "", actions(""))
	default:
		body = t.element("div", r.widget, "", "", body)
	}
	if r.plain {
		tag = "div"
	}
	return t.element(tag, "box", r.key, name(part{name: r.name}), heading+body)
}

func (t theme) part(r region, p part, name, id string) string {
	switch r.widget {
	case "nav":
		return "<li>" + t.element(fmt.Sprintf(`a href="/%s"`, p.name), "link", p.key, name, t.caption(p.label)) + "</li>"
	case "tabs":
		return t.element(`span role="tab"`, "tab", p.key, name, t.caption(p.label))
	case "menu":
		return t.element(`li role="menuitem"`, "item", p.key, name, t.caption(p.label))
	case "icons":
		tag := t.button
		if t.tooltips {
			tag += fmt.Sprintf(" aria-label=%q", p.label)
		}
		return t.element(tag, "button", p.key, name, fmt.Sprintf(`<i class="icon icon-%s"></i>`, p.name))
	case "form", "dialog":
		if t.attribute == "id" && name != "" {
			id, name = name, ""
		}
		input := t.element(fmt.Sprintf("input id=%q", id), "input", p.key, name, "")
		return t.element("div", "field", "", "", fmt.Sprintf("<label for=%q>%s</label>%s", id, p.label, input))
	case "inputs":
		return t.element("div", "field", "", "", "<span>"+p.label+"</span>"+t.element("input", "input", p.key, name, ""))
	case "status":
		return t.element("span", "value", p.key+"-value", p.name, p.value)
	case "chips":
		return t.element("span", "chip", "row"+p.key, "", p.label)
	case "summary":
		return t.element("div", "line", "", "",
			"<span>"+p.label+"</span>"+t.element("span", "value", p.key+"-value", name, p.value))
	default:
		return t.element(t.button, "button", p.key, name, t.caption(p.label))
	}
}
