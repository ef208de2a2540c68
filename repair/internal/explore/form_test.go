package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func TestOnlyTheFieldsThatTheFormDemandsAreWanted(t *testing.T) {
	s, submit := repairtest.Screen(`<form><input aria-label=Search required></form>
		<form><input aria-label=Name required value=Ada><input aria-label=City required><input aria-label=Note>
		<input aria-label=Team aria-invalid=true><input aria-label=Phone><button key=it>Save</button></form>`)
	var got []string
	for _, i := range Wanted(s, submit, []string{"Please enter a phone", "Note saved"}) {
		got = append(got, s.Elements[i].Label)
	}
	if want := []string{"City", "Team", "Phone"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatAFieldIsFilledWith(t *testing.T) {
	data := []Datum{{"user.city", "Bergen"}, {"user.email", "ada@example.org"}, {"user.phone", "unlisted"}}
	for markup, want := range map[string]string{
		`<input key=it aria-label=City>`:          "fill Bergen user.city",
		`<input key=it aria-label=E-mail>`:        "fill ada@example.org user.email",
		`<input key=it aria-label=Phone>`:         "fill 2025550100",
		`<input key=it aria-label=Nickname>`:      "fill Test value",
		`<input key=it aria-label=Password>`:      "",
		`<input key=it aria-label="Card number">`: "",

		`<input key=it type=checkbox aria-label="I agree">`:                   "check",
		`<input key=it type=checkbox aria-label="Delete my data">`:            "",
		`<select key=it aria-label=City><option>Oslo<option>Bergen</select>`:  "selectOption Bergen user.city",
		`<select key=it aria-label=Size><option value="">-<option>S</select>`: "selectOption S",
	} {
		var got string
		s, it := repairtest.Screen(markup)
		if action, from, ok := Filling(s, it, data); ok {
			got = strings.TrimSpace(fmt.Sprint(action.Method, " ", action.Value, " ", from))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}
