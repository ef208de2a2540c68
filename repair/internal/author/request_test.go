package author

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/secret"
)

var env = []string{"EMAIL=ada@example.com", "PASSWORD=walnut-41", "DARN_LLM_KEY=sk-0123456789", "DEPLOY_TOKEN=abcdef-123456", "LOGIN_NAME=ada"}

func TestRequestsAreCutIntoParts(t *testing.T) {
	for text, want := range map[string]string{
		"sign in, add two mugs, check that the total is over 13":             "sign in | add two mugs | ?check that the total is over 13",
		"\uFEFF1. Sign in.\r\n2. Add a mug, and then verify it's shown.\r\n": "Sign in | Add a mug | ?verify it's shown",
		`type "a, b. then c" and check that it says 'x; y'`:                  `type "a, b. then c" | ?check that it says 'x; y'`,
		"check the gift box; the total should be $1,200.50":                  "check the gift box | ?the total should be $1,200.50",
		`add ${item}="Mug, blue" then add $item`:                             "add $item | add $item",
		"open the user's page, close the admin's page":                       "open the user's page | close the admin's page",
		"sign in with password $PASSWORD, change the password to a new one":  "sign in with password $PASSWORD | change the password to a new one",
		"type abcdef-123456 somewhere":                                       "type *** somewhere",
	} {
		r, err := ParseRequest(text, env, nil, secret.FromEnv(env))
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		var got []string
		for _, p := range r.Parts {
			if p.Checks {
				p.Text = "?" + p.Text
			}
			got = append(got, p.Text)
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

func TestFaultyRequestsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		" , ":                                   "is empty",
		strings.Repeat("a", 2001):               "may have 2000",
		strings.Repeat("go back, ", 31):         "may have 30",
		"add $mug":                              "set mug in the environment",
		"type $DARN_LLM_KEY":                    "has no value",
		"add $a=1, add $a=2":                    "two values",
		"sign in with password hunter2":         "spells out a secret",
		`sign in with the password "open"`:      "spells out a secret",
		`type "hunter" into the password field`: "spells out a secret",
		`sign in with $password="open"`:         "spells out a secret",
		`type $code=abcdef-123456`:              "spells out a secret",
	} {
		if _, err := ParseRequest(text, env, nil, secret.FromEnv(env)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyNamedVariablesAndThoseThatSignInAreOffered(t *testing.T) {
	secrets := secret.FromEnv(env)
	r, err := ParseRequest("sign in as $EMAIL, note the total as sum", env, []string{"PASSWORD", "DEPLOY_TOKEN", "UNSET_USER"}, secrets)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range r.variables {
		got = append(got, v.Name+"="+v.Value)
	}
	if fmt.Sprint(got) != "[EMAIL=ada@example.com sum= PASSWORD=]" || !secrets.In("walnut-41") {
		t.Errorf("got %v", got)
	}
}

func TestNumbersAndComparisonsAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"over 13": "[13] [>]", "no more than $1,200.50": "[1200.5] [<=]", "two or more": "[2] [>=]", "under -5": "[-5] [<]", "is above $before": "[] [>]",
		"more than 1 and at most 3": "[1 3] [<= >]", "the note under the title": "[] []", "greater than or equal to 4": "[4] [>=]", "item-7 of A4": "[7] []",
	} {
		if got := fmt.Sprint(numbersIn(text), comparisonsIn(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	if got := Title(split("sign in, add two of $mug, check that the total is over 13")); got != "sign in, add two of mug: the total is over 13" {
		t.Error(got)
	}
}

func TestWordsAreFoundWhole(t *testing.T) {
	for _, c := range [][3]string{
		{"Order sent", "SENT", "sent"}, {"Unsent", "sent", ""}, {"host:80/books/3'", "/books/3", "/books/3"},
		{"/books/31", "/books/3", ""}, {"ご注文を承りました", "注文", "注文"},
	} {
		if got := wordsIn(c[0], c[1]); got != c[2] {
			t.Errorf("%q in %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
