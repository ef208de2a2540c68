package patch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// onlyDenied reports whether a change takes effect only in checks that something is not there.
func onlyDenied(effects []source.Effect, of source.Effect) bool {
	return !slices.ContainsFunc(effects, func(e source.Effect) bool {
		denied := e.Use.Kind == source.Excludes ||
			len(e.Consumers) > 0 && !slices.ContainsFunc(e.Consumers, func(u source.Use) bool { return u.Kind != source.Absent })
		return e.Site == of.Site && !denied
	})
}

// absence lets a check for absence follow a rename, and nothing else. Whether the new name is right is for the proof.
func (j *judge) absence() error {
	switch {
	case j.unshown != "":
		return fmt.Errorf("%s, in a check for absence, which any other wording would pass", j.unshown)
	case j.Use.Kind == source.Locates && !j.renamed() && !onlyNamesDiffer(j.Before, j.After):
		return errors.New("the locator is only checked for absence, which any wrong locator would pass, " +
			"so it may do nothing but follow a rename")
	}
	return nil
}

// onlyNamesDiffer reports whether two chains have other classes, ids or test ids, and are otherwise the same.
func onlyNamesDiffer(before, after locator.Chain) bool {
	was, now := before.Tokens(), after.Tokens()
	gone := slices.DeleteFunc(slices.Clone(was), func(t string) bool { return slices.Contains(now, t) })
	gained := slices.DeleteFunc(now, func(t string) bool { return slices.Contains(was, t) })
	blank := func(c locator.Chain, names []string) (blanked locator.Chain) {
		for _, l := range c {
			for _, name := range names {
				l = l.Renamed(name, "name")
			}
			blanked = append(blanked, l)
		}
		return blanked
	}
	sameWords := slices.EqualFunc(before.Words(), after.Words(), source.SameValue)
	return len(gone) > 0 && sameWords && source.Same(blank(before, gone), blank(after, gained))
}

// renamed reports whether the app's diff explains all that is new in the locator.
func (j *judge) renamed() bool {
	before, after := summarize(j.Before).names, summarize(j.After).names
	explained := slices.Clone(before)
	for _, name := range before {
		for _, rename := range j.diff.Renames(name) {
			explained = append(explained, namePattern.FindAllString(rename.New, -1)...)
		}
	}
	changed := j.reworded || slices.ContainsFunc(after, func(name string) bool { return !slices.Contains(before, name) })
	return changed && len(j.After) <= len(j.Before) &&
		!slices.ContainsFunc(after, func(name string) bool { return !slices.Contains(explained, name) })
}

// renamedAlike reports whether each rename in a locator is also made in one that has to find its element.
func renamedAlike(effects []source.Effect, of source.Effect) bool {
	var proved []rename
	for _, e := range effects {
		if slices.ContainsFunc(e.Consumers, func(u source.Use) bool { return u.Kind != source.Absent }) {
			proved = append(proved, renames(e.Before, e.After)...)
		}
	}
	made := renames(of.Before, of.After)
	return len(made) > 0 && !slices.ContainsFunc(made, func(r rename) bool { return !slices.Contains(proved, r) })
}

type rename struct{ from, to string }

// selectorToken matches a piece of a selector. Wording is one piece, and a class or id keeps its sign.
var selectorToken = regexp.MustCompile(`(?s)\btext\s*=.*|` + quotedPattern.String() + `|[.#]?[\pL_][\pL\pN_-]*|.`)

// renames splits the change of a chain into its smallest parts that mean something by themselves.
func renames(before, after locator.Chain) []rename {
	if len(before) != len(after) {
		from, to := before, after
		for len(from) > 1 && len(to) > 1 && source.Same(from[:1], to[:1]) {
			from, to = from[1:], to[1:]
		}
		for len(from) > 1 && len(to) > 1 && source.Same(from[len(from)-1:], to[len(to)-1:]) {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		return []rename{{from.String(), to.String()}}
	}
	var found []rename
	for i := range before {
		if !source.Same(before[i:i+1], after[i:i+1]) {
			found = append(found, linkRenames(before[i], after[i])...)
		}
	}
	return found
}

func linkRenames(before, after locator.Link) []rename {
	whole := []rename{{locator.Chain{before}.String(), locator.Chain{after}.String()}}
	from, to := selectorToken.FindAllString(before.Arg.Text, -1), selectorToken.FindAllString(after.Arg.Text, -1)
	before.Arg = after.Arg
	if before.Method != "locator" || len(from) != len(to) || !source.Same(locator.Chain{before}, locator.Chain{after}) {
		return whole
	}
	var found []rename
	for i := range from {
		switch {
		case from[i] == to[i]:
		case !namePattern.MatchString(from[i]) || !namePattern.MatchString(to[i]):
			return whole
		default:
			found = append(found, rename{from[i], to[i]})
		}
	}
	return found
}
