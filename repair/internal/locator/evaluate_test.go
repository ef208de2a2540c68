package locator_test

import (
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func TestAChainIsFollowedOnAScreenOrNotAtAll(t *testing.T) {
	screen, _ := repairtest.Screen(`<ul id=list><li id=a class="row on">Figs <button id=b>Remove</button></li>
		<li id=c class=row>Oats <button id=d hidden>Remove</button></li></ul><p id=e data-testid=note>Two <b id=f>figs</b></p>`)
	for selector, want := range map[string]string{
		".row":                                  "a c",
		"#list .row.on button":                  "b",
		"li >> nth=-1":                          "c",
		".gone button":                          "",
		"button:visible":                        "b",
		`//li[contains(@class, "on")]`:          "a",
		`internal:role=button[name="remove"i]`:  "b",
		`internal:text="figs"i`:                 "a f",
		`internal:text="figs"s`:                 "f",
		`internal:testid=[data-testid="note"s]`: "e",
		`li >> internal:has-text=/^O/`:          "c",
		`li >> internal:has="#d"`:               "c",
		"li:not(.on)":                           "unknown",
		"li, p":                                 "unknown",
		"li + li":                               "unknown",
		"//li[2]":                               "unknown",
	} {
		hits, ok := locator.FromSelector(selector).On(screen)
		var ids []string
		for _, i := range hits {
			ids = append(ids, screen.Elements[i].ID)
		}
		if !ok {
			ids = []string{"unknown"}
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got %q, want %q", selector, got, want)
		}
	}
}
