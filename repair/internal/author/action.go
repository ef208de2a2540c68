package author

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/values"
)

var (
	kinds = map[llm.Kind]compose.Kind{
		llm.Click: compose.Click, llm.DoubleClick: compose.DoubleClick, llm.Fill: compose.Fill, llm.Select: compose.Select, llm.Tick: compose.Check,
		llm.Untick: compose.Uncheck, llm.Key: compose.Press, llm.Hover: compose.Hover, llm.Back: compose.Back,
	}
	methods = map[compose.Kind]locator.Method{
		compose.Click: locator.Click, compose.DoubleClick: locator.DoubleClick, compose.Fill: locator.Fill, compose.Select: locator.Select, compose.Check: locator.Click,
		compose.Uncheck: locator.Click, compose.Press: locator.Press, compose.Hover: locator.Hover, compose.Back: locator.Back,
	}
)

// action vets a move on element at, which may be -1, makes it on the page, and keeps it as a step.
func (s *session) action(ctx context.Context, move llm.Move, at int) (err error) {
	switch move.Kind {
	case llm.ScrollTo:
		return s.scroll(ctx, move.Value, at)
	case llm.Open:
		return s.open(ctx, move.Value)
	case llm.Accept:
		return s.accept(ctx)
	case llm.Remember:
		return s.remember(ctx, strings.TrimPrefix(move.Value, "$"), at)
	default:
	}
	t := compose.Step{Kind: kinds[move.Kind], Value: move.Value}
	held := move.Value
	var notice string
	if at >= 0 {
		if err := s.allowed(t.Kind, at); err != nil {
			return err
		}
		if t.Target, err = s.locate(ctx, at, false); err != nil {
			return err
		}
	}
	needless := false
	switch t.Kind {
	case compose.Fill, compose.Select:
		if held, notice, err = s.input(&t, at); err != nil {
			return err
		}
	case compose.Check, compose.Uncheck:
		e := s.screen.Elements[at]
		switch {
		case e.Tag == "input" && e.Type == "checkbox":
			needless = s.screen.Nodes[at].Empty == (t.Kind == compose.Uncheck)
		case e.Attrs["aria-checked"] == fmt.Sprint(t.Kind == compose.Check):
			return refusal("it is in that state already")
		default:
			t.Kind = compose.Click
		}
	default:
	}
	if s.repeats(t) {
		return errRepeated
	}
	if !needless {
		if err := s.act(ctx, locator.Action{Chain: t.Target, Method: methods[t.Kind], Value: held}); err != nil {
			return err
		}
	}
	s.keep(t, s.screen, at)
	if t.Kind == compose.Fill || t.Kind == compose.Select {
		s.typed = append(s.typed, t.Value)
	}
	if notice != "" {
		s.notices = append(s.notices, notice)
	}
	return nil
}

// allowed refuses a control that destroys something or leads away, unless the part asks for that.
func (s *session) allowed(kind compose.Kind, at int) error {
	if kind == compose.Click && s.part.Checks && explore.Opens(s.screen, at) == 0 {
		return refusal("a check may click only what opens a page, a tab or a menu")
	}
	intent := lexicon.Articles.ReplaceAllString(s.resolved(s.part.Text), "")
	if len(s.typed) > 0 {
		intent += " submit"
	}
	if why := explore.Forbidden(s.screen, at, intent); why != "" && !slices.Contains([]compose.Kind{compose.Hover, compose.Fill, compose.Select}, kind) {
		return refusal(fmt.Sprintf("darn does not use %s, since %s", s.screen.Describe(at), strings.Replace(why, "destructive", "destructive and the request does not name it", 1)))
	}
	return nil
}

// repeats reports whether the last steps are all like t, and as many as the part could want.
func (s *session) repeats(t compose.Step) bool {
	n := s.part.times()
	return len(s.taken) >= n && t.Kind != compose.Press && !slices.ContainsFunc(s.taken[len(s.taken)-n:], func(old step) bool {
		return old.Kind != t.Kind || old.Value != t.Value || old.Variable != t.Variable || old.Target.String() != t.Target.String()
	})
}

// bind sets a step's value, as a variable if it is one or has the value of one that the part names. It returns the text.
func (s *session) bind(t *compose.Step, value string) (held string, err error) {
	v := s.request.variable(strings.TrimPrefix(value, "$"))
	switch m := reference.FindString(value); {
	case m == "":
		v = nil
		for _, named := range s.named() {
			if named.held != "" && strings.EqualFold(named.held, value) {
				v = named
			}
		}
	case v == nil:
		return "", refusal("the value must be one of the variables by itself, or have none in it")
	case v.held == "":
		return "", refusal(value + " has no value yet")
	}
	if v == nil {
		t.Value = value
		return value, nil
	}
	if v.Secret && t.Kind != compose.Fill {
		return "", refusal(value + " is a secret, and can only be typed")
	}
	t.Value, t.Variable = "", v.Name
	return v.held, nil
}

// input settles what a step types or selects: a variable, the request's words, a recorded value, or last what the model has made up.
func (s *session) input(t *compose.Step, at int) (held, notice string, err error) {
	if held, err = s.bind(t, t.Value); err != nil {
		return "", "", err
	}
	e, v := s.screen.Elements[at], s.request.variable(t.Variable)
	guarded := values.Secret(values.FieldOf(e))
	given := strings.Contains(strings.ToLower(s.request.String()), strings.ToLower(held))
	switch recorded := s.recorded(at); {
	case t.Kind == compose.Select:
		options := explore.Options(s.screen, at)
		i := slices.IndexFunc(options, func(i int) bool {
			return s.screen.Elements[i].Text == held || v == nil && strings.EqualFold(s.screen.Elements[i].Text, held)
		})
		if i < 0 {
			return "", "", refusal(fmt.Sprintf("%s has no option %q; click what is not a plain select", s.screen.Describe(at), held))
		}
		if v == nil {
			t.Value = s.screen.Elements[options[i]].Text
			held = s.screen.Elements[options[i]].Text
		}
	case v != nil && v.Secret && !guarded:
		return "", "", refusal(fmt.Sprintf("$%s is a secret, and %s does not take one", v.Name, s.screen.Describe(at)))
	case v != nil && v.Source == compose.Environment && e.Type == "password":
		s.Secrets.Add(held)
		v.Value, v.Secret = "", true
	case e.Type == "password" && lexicon.Wrongness.MatchString(s.part.bare()):
		t.Value, t.Variable, held = madeUpPassword, "", madeUpPassword
	case e.Type == "password", guarded && v == nil && !given:
		return "", "", refusal(s.screen.Describe(at) + " takes a secret; set an environment variable, and name it in the request, as in $PASSWORD")
	case v != nil, given, slices.ContainsFunc(recorded, func(r values.Value) bool { return r.Text == held }):
	case len(recorded) > 0 && !lexicon.Wrongness.MatchString(s.part.bare()):
		t.Value, held = recorded[0].Text, recorded[0].Text
	default:
		notice = fmt.Sprintf("The model made up %q for %s. Give a value in the request, or real ones with --traces.", held, s.screen.Describe(at))
	}
	return held, notice, nil
}

// madeUpPassword is typed where a request asks for a wrong password or a new one.
const madeUpPassword = "Made-up-for-a-test-1"

func (s *session) open(ctx context.Context, to string) error {
	if !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") || !strings.Contains(s.part.Text, to) {
		return refusal("only a path that the part spells out can be opened; use the page's own links")
	}
	base := s.URL.Scheme + "://" + s.URL.Host
	if s.Framework.Language == framework.RobotLanguage {
		base += strings.TrimSuffix(s.URL.Path, "/")
	}
	if err := s.act(ctx, locator.Action{Method: locator.Goto, Value: base + to}); err != nil {
		return err
	}
	s.keep(compose.Step{Kind: compose.Goto, Value: to}, nil, -1)
	return nil
}

// accept takes the last step again, and this time says yes to its question.
func (s *session) accept(ctx context.Context) error {
	if len(s.taken) == 0 || !s.taken[len(s.taken)-1].asks {
		return refusal("the browser has asked nothing")
	}
	last := &s.taken[len(s.taken)-1]
	last.Dialog, last.asks = compose.Accept, false
	if err := s.act(ctx, locator.Action{Method: locator.AcceptDialog}); err != nil {
		return err
	}
	return s.act(ctx, locator.Action{Chain: last.Target, Method: methods[last.Kind], Value: last.Value})
}

func (s *session) remember(ctx context.Context, name string, at int) error {
	v, text := s.request.variable(name), s.screen.Elements[at].Text
	switch {
	case v == nil || v.Source != compose.Page || v.held != "":
		return refusal("the request asks to remember nothing under that name")
	case text == "" || s.Secrets.In(text):
		return refusal("that element has no text to remember")
	}
	t, err := s.target(ctx, compose.Remember, at, true)
	if err == nil {
		t.Variable, v.Value, v.held = name, text, text
		s.keep(t, s.screen, at)
	}
	return err
}
