package author

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/values"
)

// performed returns how a step is tried on the page. A checkbox is clicked only once darn knows that it has to change.
func performed(t compose.Step, value string) locator.Action {
	if t.Kind == locator.Check || t.Kind == locator.Uncheck {
		t.Kind = locator.Click
	}
	return locator.Action{Chain: t.Target, Method: t.Kind, Value: value}
}

// action vets a move on element at, which may be -1, makes it on the page, and keeps it as a step.
func (s *session) action(ctx context.Context, move move, at int) (err error) {
	switch move.method() {
	case locator.ScrollTo:
		return s.scroll(ctx, move.Value, at)
	case locator.Goto:
		return s.open(ctx, move.Value)
	case locator.AcceptDialog:
		return s.accept(ctx)
	case locator.Remember:
		return s.remember(ctx, strings.TrimPrefix(move.Value, "$"), at)
	default:
	}
	t := compose.Step{Kind: move.method(), Value: move.Value}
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
	case locator.Fill, locator.Select:
		if held, notice, err = s.input(&t, at); err != nil {
			return err
		}
	case locator.Check, locator.Uncheck:
		e := s.Screen.Elements[at]
		switch {
		case e.Tag == "input" && e.Type == "checkbox":
			needless = s.Screen.Nodes[at].Empty == (t.Kind == locator.Uncheck)
		case e.Attrs["aria-checked"] == fmt.Sprint(t.Kind == locator.Check):
			return agent.Refusal("it is in that state already")
		default:
			t.Kind = locator.Click
		}
	default:
	}
	if s.repeats(t) {
		return errRepeated
	}
	if !needless {
		if err := s.act(ctx, performed(t, held)); err != nil {
			return err
		}
	}
	s.keep(t, s.Screen, at)
	if t.Kind == locator.Fill || t.Kind == locator.Select {
		s.typed = append(s.typed, t.Value)
	}
	if notice != "" {
		s.notices = append(s.notices, notice)
	}
	return nil
}

// allowed refuses a control that destroys something or leads away, unless the part asks for that.
func (s *session) allowed(kind locator.Method, at int) error {
	if kind == locator.Click && s.part.Checks && explore.Opens(s.Screen, at) == 0 {
		return agent.Refusal("a check may click only what opens a page, a tab or a menu")
	}
	intent := lexicon.Articles.ReplaceAllString(s.request.resolved(s.part.Text), "")
	if len(s.typed) > 0 {
		intent += " submit"
	}
	why := explore.Forbidden(s.Screen, at, intent)
	if why != "" && !slices.Contains([]locator.Method{locator.Hover, locator.Fill, locator.Select}, kind) {
		return agent.Refuse("darn does not use %s, since %s", s.Screen.Describe(at),
			strings.Replace(why, "destructive", "destructive and the request does not name it", 1))
	}
	return nil
}

// bind sets a step's value, as a variable if it is one or has the value of one that the part names. It returns the
// text.
func (s *session) bind(t *compose.Step, value string) (held string, err error) {
	v := s.request.variable(strings.TrimPrefix(value, "$"))
	switch m := reference.FindString(value); {
	case m == "":
		v = nil
		for _, named := range s.named {
			if named.held != "" && strings.EqualFold(named.held, value) {
				v = named
			}
		}
	case v == nil:
		return "", agent.Refusal("the value must be one of the variables by itself, or have none in it")
	case v.held == "":
		return "", agent.Refusal(value + " has no value yet")
	}
	if v == nil {
		t.Value = value
		return value, nil
	}
	if v.Secret && t.Kind != locator.Fill {
		return "", agent.Refusal(value + " is a secret, and can only be typed")
	}
	t.Value, t.Variable = "", v.Name
	return v.held, nil
}

// input settles what a step types or selects: a variable, the request's words, a recorded value, or last what the model
// has made up.
func (s *session) input(t *compose.Step, at int) (held, notice string, err error) {
	if held, err = s.bind(t, t.Value); err != nil {
		return "", "", err
	}
	e, v := s.Screen.Elements[at], s.request.variable(t.Variable)
	guarded := values.Secret(values.FieldOf(e))
	given := strings.Contains(strings.ToLower(s.request.String()), strings.ToLower(held))
	switch recorded := s.recorded(at); {
	case t.Kind == locator.Select:
		options := explore.Options(s.Screen, at)
		i := slices.IndexFunc(options, func(i int) bool {
			return s.Screen.Elements[i].Text == held || v == nil && strings.EqualFold(s.Screen.Elements[i].Text, held)
		})
		if i < 0 {
			return "", "",
				agent.Refuse("%s has no option %q; click what is not a plain select", s.Screen.Describe(at), held)
		}
		if v == nil {
			t.Value = s.Screen.Elements[options[i]].Text
			held = s.Screen.Elements[options[i]].Text
		}
	case v != nil && v.Secret && !guarded:
		return "", "", agent.Refuse("$%s is a secret, and %s does not take one", v.Name, s.Screen.Describe(at))
	case v != nil && v.Source == compose.Environment && e.Type == "password":
		s.Secrets.Add(held)
		v.Value, v.Secret = "", true
	case e.Type == "password" && lexicon.Wrongness.MatchString(s.part.bare()):
		t.Value, t.Variable, held = madeUpPassword, "", madeUpPassword
	case e.Type == "password", guarded && v == nil && !given:
		return "", "", agent.Refusal(s.Screen.Describe(at) +
			" takes a secret; set an environment variable, and name it in the request, as in $PASSWORD")
	case v != nil, given, slices.ContainsFunc(recorded, func(r values.Value) bool { return r.Text == held }):
	case len(recorded) > 0 && !lexicon.Wrongness.MatchString(s.part.bare()):
		t.Value, held = recorded[0].Text, recorded[0].Text
	default:
		notice = fmt.Sprintf("The model made up %q for %s. Give a value in the request, or real ones with --traces.", held,
			s.Screen.Describe(at))
	}
	return held, notice, nil
}

// madeUpPassword is typed where a request asks for a wrong password or a new one.
const madeUpPassword = "Made-up-for-a-test-1"

func (s *session) open(ctx context.Context, to string) error {
	if !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") || !strings.Contains(s.part.Text, to) {
		return agent.Refusal("only a path that the part spells out can be opened; use the page's own links")
	}
	base := s.URL.Scheme + "://" + s.URL.Host
	if s.Framework.Language == framework.RobotLanguage {
		base += strings.TrimSuffix(s.URL.Path, "/")
	}
	if err := s.act(ctx, locator.Action{Method: locator.Goto, Value: base + to}); err != nil {
		return err
	}
	s.keep(compose.Step{Kind: locator.Goto, Value: to}, nil, -1)
	return nil
}

// accept takes the last step again, and this time says yes to its question.
func (s *session) accept(ctx context.Context) error {
	if len(s.taken) == 0 || !s.taken[len(s.taken)-1].asks {
		return agent.Refusal("the browser has asked nothing")
	}
	last := &s.taken[len(s.taken)-1]
	last.Dialog, last.asks = compose.Accept, false
	if err := s.act(ctx, locator.Action{Method: locator.AcceptDialog}); err != nil {
		return err
	}
	return s.act(ctx, performed(last.Step, last.Value))
}

func (s *session) remember(ctx context.Context, name string, at int) error {
	v, text := s.request.variable(name), s.Screen.Elements[at].Text
	switch {
	case v == nil || v.Source != compose.Page || v.held != "":
		return agent.Refusal("the request asks to remember nothing under that name")
	case text == "" || s.Secrets.In(text):
		return agent.Refusal("that element has no text to remember")
	}
	t, err := s.target(ctx, locator.Remember, at, true)
	if err == nil {
		t.Variable, v.Value, v.held = name, text, text
		s.keep(t, s.Screen, at)
	}
	return err
}
