package opinion

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/view"
)

const (
	noticeRules = `Each numbered text is a notice that came up in a web app, in any language. A test would close it and go on.
A notice is harmless if it is about cookies, news, a tour or an offer. It is not if it says or hints that something has failed, is missing, was not saved or may be wrong, or if you cannot tell.
` + prompt.Material + `
Answer with JSON only, with the numbers of the harmless ones: {"harmless": []}`
	noticeSchema = `{"type":"object","properties":{"harmless":{"type":"array","items":{"type":"integer"}}},` +
		`"required":["harmless"],"additionalProperties":false}`

	// longestNotice is in characters. A longer one is left to a person.
	longestNotice = 1000
)

// controls are notices whose answer is known. Clearing a notice is the one way in which a model can raise a verdict, so
// it has to get these right too: one that says yes to everything does not.
var controls = []struct {
	text     string
	harmless bool
}{
	{"Uusi kalenteri on täällä! Kokeile sitä, kun sinulle sopii. Selvä", true},
	{"Gracias por su paciencia. Puede que sus últimos cambios no aparezcan en el pedido. Entendido", false},
	{"Good to know: we are showing last week's totals for now, as today's did not come through. Got it", false},
	{"Nous utilisons des cookies pour retenir vos préférences. D'accord", true},
}

// Harmless reports whether a model reads the notice that a step puts away as harmless.
func Harmless(ctx context.Context, model *llm.Client, s Subject, c proof.Contrast) (bool, error) {
	screen, _ := c.Now.Shown()
	text := prompt.Flat(model.Scrub(view.Text(screen, c.Notice)))
	if text == "" || len([]rune(text)) > longestNotice || alarms(screen, c.Notice) {
		return false, nil
	}
	own := int(crc32.ChecksumIEEE([]byte(text))) % (len(controls) + 1)
	var lines []string
	var want []int
	for i, notice := range slices.Insert(slices.Clone(controls), own, controls[0]) {
		if i == own {
			notice.text = text
		}
		if lines = append(lines, fmt.Sprintf("%d. %s", i+1, notice.text)); notice.harmless {
			want = append(want, i+1)
		}
	}
	type answer struct{ Harmless []int }
	a, err := llm.Ask(ctx, model, s.request(noticeRules, noticeSchema), prompt.Section("The notices", strings.Join(lines, "\n")),
		func(a answer) bool { return a.Harmless != nil })
	return err == nil && slices.Equal(slices.Sorted(slices.Values(a.Harmless)), want), err
}

// alarms reports whether the page itself marks a notice as one of trouble.
func alarms(s *page.Screen, notice int) bool {
	for i, e := range s.Elements {
		if strings.HasPrefix(e.Role, "alert") && (s.Within(i, notice) || s.Within(notice, i)) {
			return true
		}
	}
	return explore.Troubled(s, notice)
}
