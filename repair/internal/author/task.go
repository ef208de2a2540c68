package author

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// task is the work on one part of a request.
type task struct {
	part Part
	// named holds the variables that the part names.
	named []*variable
	// taken holds the steps so far, and notices what is to be said of them.
	taken   []step
	notices []string
}

type step struct {
	compose.Step
	// about is the text of its element and of that one's row.
	about string
	// asks is set if it brought up a question of the browser.
	asks bool
}

func newTask(r *Request, part Part) task {
	k := task{part: part}
	for _, m := range reference.FindAllStringSubmatch(part.Text, -1) {
		if v := r.variable(m[1]); v != nil {
			k.named = append(k.named, v)
		}
	}
	return k
}

// params returns the texts by which the part tells one row from another.
func (k *task) params() []string {
	params := k.part.quoted()
	for _, v := range k.named {
		if v.Value != "" {
			params = append(params, v.Value)
		}
	}
	return params
}

// uses returns the variables of the part that can stand in a locator.
func (k *task) uses(c locator.Chain) (names []string) {
	for _, v := range k.named {
		for _, l := range c {
			if v.Value != "" && slices.ContainsFunc(l.Slots(),
				func(o locator.Option) bool { _, _, found := source.CutValue(o.Value.Text, v.Value); return found }) {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// repeats reports whether the last steps are all like t, and as many as the part could want.
func (k *task) repeats(t compose.Step) bool {
	n := k.part.times()
	return len(k.taken) >= n && t.Kind != locator.Press &&
		!slices.ContainsFunc(k.taken[len(k.taken)-n:], func(old step) bool {
			return old.Kind != t.Kind || old.Value != t.Value || old.Variable != t.Variable ||
				old.Target.String() != t.Target.String()
		})
}

// settled reports whether the part plainly wants nothing more, which spares a question.
func (k *task) settled() bool {
	if len(k.taken) == 0 {
		return false
	}
	last := k.taken[len(k.taken)-1]
	return (last.IsCheck() && k.part.Checks || last.Kind == locator.Remember) && k.part.single() && k.complete() == nil
}

// complete refuses a part whose steps leave out something that it says.
func (k *task) complete() error {
	has := func(test func(step) bool) bool { return slices.ContainsFunc(k.taken, test) }
	switch {
	case len(k.taken) == 0:
		return agent.Refusal("no step has been taken for it")
	case k.part.Checks && !has(func(t step) bool { return t.IsCheck() }):
		return agent.Refusal("nothing has been checked for it")
	case !has(func(t step) bool { return t.Kind != locator.Hover && t.Kind != locator.ScrollTo }) &&
		!lexicon.Revealing.MatchString(k.part.Text):
		return agent.Refusal("its steps only bring something into view")
	}
	for _, v := range k.named {
		if !has(func(t step) bool { return t.Variable == v.Name || slices.Contains(t.Uses, v.Name) }) {
			return agent.Refusal("no step uses $" + v.Name + " as all of a value, a name or a row's title")
		}
	}
	var said string
	for _, t := range k.taken {
		// A check has to test what the part says, and not merely stand near it.
		said += " | " + t.Value + " | " + t.Target.String()
		if !t.IsCheck() {
			said += " | " + t.about
		}
	}
	for _, text := range k.part.quoted() {
		if wordsIn(said, text) == "" &&
			!has(func(t step) bool { return t.Kind != compose.Visible && wordsIn(t.about, text) != "" }) {
			return agent.Refuse("no step has to do with %q", text)
		}
	}
	for _, n := range numbersIn(k.part.bare()) {
		if !slices.Contains(numbersIn(said), n) && (k.part.Checks || int(n) == k.part.times() && len(k.taken) < int(n)) {
			return agent.Refusal("no step accounts for the number " + figure(n))
		}
	}
	return nil
}
