package respelling

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// screen makes an element of each "classes|text|attribute".
func screen(elements ...string) *page.Screen {
	s := new(page.Screen)
	for _, e := range elements {
		parts := strings.Split(e+"||", "|")
		s.Elements = append(s.Elements, match.Element{Class: parts[0], Text: parts[1], Attrs: map[string]string{parts[2]: ""}})
	}
	return s
}

func TestNamesFollowTheirFamilyOrTheirElements(t *testing.T) {
	names := Learn(
		screen("box box-success|Sales", "box-title|Sales", "box-body|12", "tool||data-widget", "tableHolder|Rows", "side-menu|Home", "ad|Buy", "kept|A"),
		screen("card card-success|Sales", "card-title|Sales", "card-body|13", "tool||data-card-widget", "tableholder|Rows 2", "nav nav-side|Home", "promo|Sell", "kept|A"),
	)
	for old, want := range map[string]string{
		`//h3[@class="box-title"][text()="box"]`:  `//h3[@class="card-title"][text()="box"]`,
		`//div[@class="box box-success"]`:         `//div[@class="card card-success"]`,
		`div.box:has(.box-body) [data-widget=up]`: `div.card:has(.card-body) [data-card-widget=up]`,
		`box > .tableHolder`:                      `box > .tableholder`,
		`ul.side-menu`:                            `ul.nav-side`,
		`.ad, .kept, .unknown`:                    `.ad, .kept, .unknown`,
	} {
		got, changed := locator.Playwright.Read(old).Respelled(names.Successor)
		if got.Arg.Text != want || changed != (old != want) {
			t.Errorf("%s becomes %s, want %s", old, got.Arg.Text, want)
		}
	}
	if got := fmt.Sprint(names.ByFamily("box-error"), names.ByFamily("box-title"), names.ByFamily("sandbox")); got != "[card-error] [] []" {
		t.Errorf("by their family, names that neither screen has become %s", got)
	}
}
