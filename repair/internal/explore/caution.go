package explore

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

var humps = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[-_/]`)

// spaced turns identifiers into words.
func spaced(names ...string) string { return humps.ReplaceAllString(strings.Join(names, " "), "$1 $2") }

// bare returns the words of a text without its articles.
func bare(text string) string { return lexicon.Articles.ReplaceAllString(spaced(text), "") }

// Harmful reports whether the words name something destructive that intent does not name too.
func Harmful(words, intent string) bool {
	words, intent = bare(words), bare(intent)
	return slices.ContainsFunc(lexicon.Harms, func(harm *regexp.Regexp) bool {
		return harm.MatchString(words) && !harm.MatchString(intent)
	})
}

// sharesHarm reports whether the words name something destructive that intent names too.
func sharesHarm(words, intent string) bool {
	words, intent = bare(words), bare(intent)
	return slices.ContainsFunc(lexicon.Harms, func(harm *regexp.Regexp) bool {
		return harm.MatchString(words) && harm.MatchString(intent)
	})
}

// Name returns what a person would call an element: its label, or a short text.
func Name(e match.Element) string {
	if e.Label == "" && len(e.Text) <= 60 {
		return e.Text
	}
	return e.Label
}

// LeadsAway is what Forbidden says of a link to another origin, another tab or a download.
const LeadsAway = "it leads away from the deployment"

// Forbidden returns why darn will not try an element, or "". intent is what the test is heading for.
func Forbidden(s *page.Screen, i int, intent string) string {
	if c := s.Control(i); c >= 0 {
		i = c
	}
	e := s.Elements[i]
	words := Name(e)
	if words == "" || len([]rune(words)) == 1 {
		// An icon has only its attributes to speak for it.
		words = strings.Join([]string{e.LocalID(), e.TestID, e.Name, e.Class}, " ")
		for at := i + 1; at < len(s.Elements) && s.Within(at, i); at++ {
			words += " " + s.Elements[at].Class + " " + s.Elements[at].Attrs["data-icon"]
		}
	}
	address, err := url.Parse(e.Href)
	_, downloads := e.Attrs["download"]
	switch {
	case e.Href == "" && (s.Nodes[i].Editable || e.Role == "textbox"): // its words are what it holds
	case e.Href == "" && e.Attrs["aria-expanded"] != "" && sharesHarm(words, intent): // it only opens what is asked for
	case Harmful(words+" "+e.Title, intent), err == nil && Harmful(address.Path, intent),
		strings.Contains(e.Class, "danger") && !Harmful(intent, ""):
		return "it looks destructive"
	case err != nil, address.Host != "", address.Scheme != "" && address.Scheme != "javascript",
		e.Attrs["target"] == "_blank", downloads:
		return LeadsAway
	}
	return ""
}
