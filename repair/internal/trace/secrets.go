package trace

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

// typedValue is the attribute in which a snapshot has what a field holds.
const typedValue = "__playwright_value_"

type pair struct{ Name, Value string }

// Passwords returns what the test has put into password fields, by any means.
func (t *Trace) Passwords() (all []string) {
	for _, snapshots := range t.frames {
		for _, s := range snapshots {
			if !bytes.Contains(s.HTML, []byte("password")) {
				continue
			}
			s.parse()
			for _, n := range s.nodes {
				if element, _ := n.([]any); len(element) > 1 {
					attributes, _ := element[1].(map[string]any)
					kind, _ := attributes["type"].(string)
					if value, _ := attributes[typedValue].(string); value != "" && strings.EqualFold(kind, "password") {
						all = append(all, value)
					}
				}
			}
		}
	}
	// A page may take the password away as soon as it is typed.
	for _, step := range t.Steps {
		if step.Typed == "" {
			continue
		}
		if e, _ := t.Field(step); secret.Sensitive(step.selector + " " + e.Type + " " + e.Name + " " + e.Label) {
			all = append(all, step.Typed)
		}
	}
	return all
}

// takeCredentials notes the cookies and keys in a request or a response.
func (r reader) takeCredentials(cookies, headers []pair) {
	for _, c := range cookies {
		r.takeCredential(c.Value)
	}
	for _, h := range headers {
		if strings.HasSuffix(strings.ToLower(h.Name), "authorization") || secret.Sensitive(h.Name) {
			r.takeCredential(h.Value[strings.LastIndex(h.Value, " ")+1:])
		}
	}
}

// takeCredential passes over a value like "accepted", which is a setting and may be a word of the page.
func (r reader) takeCredential(value string) {
	if len(value) >= 16 || strings.ContainsAny(value, "0123456789") {
		plain, _ := url.PathUnescape(value) // then it has no other form
		r.Credentials[value], r.Credentials[plain] = true, true
	}
}

// takeLogin notes those that a browser context starts with.
func (r reader) takeLogin(options []byte) {
	var o struct {
		HTTPCredentials struct{ Password string }
		StorageState    struct {
			Cookies []pair
			Origins []struct{ LocalStorage []pair }
		}
	}
	_ = json.Unmarshal(options, &o) // what cannot be read is in no page either
	r.Credentials[o.HTTPCredentials.Password] = true
	r.takeCredentials(o.StorageState.Cookies, nil)
	for _, origin := range o.StorageState.Origins {
		r.takeCredentials(nil, origin.LocalStorage)
	}
}
