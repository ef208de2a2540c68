package values

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/match"
)

func texts(values []Value) string {
	var all []string
	for _, v := range values {
		all = append(all, v.Text)
	}
	return strings.Join(all, "|")
}

func TestValuesAreFoundByWhatTheirFieldIsCalled(t *testing.T) {
	x := New(nil)
	x.Add(Field{Label: "Town", Name: "f7"}, "Bergen")
	x.AddBody("http://a.invalid/api/products/7", "application/json", `{"data":[{"name":"Blue mug","price":7.50,"tags":["kitchen"],"note":"asdf"}]}`, false, 200)
	x.AddBody("http://a.invalid/projects", "application/x-www-form-urlencoded", "name=Spring+launch&due_date=2027-03-01&city=Oslo", true, 302)
	x.AddBody("http://a.invalid/projects", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"colour\"\r\n\r\nteal\r\n--b--\r\n", true, 200)
	x.Add(Field{Name: "coupon"}, "EXPIRED")
	x.AddBody("http://a.invalid/cart", "application/json", `{"coupon":"EXPIRED"}`, true, 422)
	x.AddBody("http://a.invalid/users", "application/json", `{"u-1041":{"name":"Ingrid"}}`, false, 200)
	for f, want := range map[Field]string{
		{Label: "Delivery city *"}:          "Bergen|Oslo",
		{Label: "Product name"}:             "Blue mug",
		{Name: "name", Within: "Project"}:   "Spring launch|Blue mug",
		{Name: "unitPrice", Type: "number"}: "7.50",
		{Name: "dueDate", Type: "date"}:     "2027-03-01",
		{Name: "city", Type: "number"}:      "",
		{Name: "name", Within: "User"}:      "Jane Doe|John Roe|Mary Major|Blue mug|Spring launch",
		{Name: "tag"}:                       "kitchen",
		{Name: "colour"}:                    "teal",
		{Name: "note"}:                      "",
		{Name: "coupon"}:                    "",
		{Label: "Pet name"}:                 "",
		{}:                                  "",
	} {
		if got := texts(x.For(f)); got != want {
			t.Errorf("%+v: got %q, want %q", f, got, want)
		}
	}
	for attribute, want := range map[string]string{"maxlength=4": "Oslo", "pattern=B.*": "Bergen", "pattern=(?=x)": ""} {
		name, value, _ := strings.Cut(attribute, "=")
		if got := texts(x.ForElement(match.Element{Label: "City", Attrs: map[string]string{name: value}})); got != want {
			t.Errorf("%s: got %q", attribute, got)
		}
	}
	if none := (*Index)(nil); none.For(Field{Name: "city"}) != nil || none.Len() != 0 || none.All() != nil {
		t.Error("a nil index has values")
	}
}

func TestNothingPrivateComesOut(t *testing.T) {
	x := New(secret.FromEnv([]string{"SHOP_TOKEN=from-the-env"}))
	x.AddBody("http://a.invalid/feed", "application/json", `{"greeting":"Welcome, Ingrid","hint":"try tiger-lily","note":"from-the-env","memo":"call +47 912 34 567",
"to":"ingrid@corp.invalid","comment":"write to ingrid@corp.invalid","ref":"4111 1111 1111 1111","link":"/x?token=abcd1234","peer":"10.1.2.3","accessToken":"opaque",
"credentials":{"deep":{"word":"sesame"}},"fields":[{"name":"password","value":"swordfish"}],"results":[{"name":"Olav Haug"}],"createdBy":"Kari",
"address":{"line1":"Storgata 5","city":"Oslo"},"byMail":{"ingrid@corp.invalid":"yes"}}`, false, 200)
	x.Add(Field{Label: "Code", Type: "password"}, "tiger-lily")
	x.AddBody("http://a.invalid/users", "application/json", `{"name":"Ingrid Solberg","dob":"1971-02-03","zip":"0155"}`, true, 201)
	all := strings.ToLower(fmt.Sprint(x.All()))
	for _, private := range strings.Fields("ingrid solberg tiger from-the-env 912 4111 abcd1234 10.1.2.3 opaque sesame swordfish olav kari storgata 1971 0155") {
		if strings.Contains(all, private) {
			t.Errorf("%s is in %s", private, all)
		}
	}
	if got := x.For(Field{Name: "to"}); len(got) == 0 || !got[0].Masked || !strings.Contains(all, "oslo") || x.For(Field{Name: "password"}) != nil {
		t.Errorf("got %v of %s", got, all)
	}
}

func TestLimitsAndBadPaths(t *testing.T) {
	x := New(nil)
	x.AddBody("", "application/json", strings.Repeat(`{"city":`, 30)+`"Oslo"`+strings.Repeat("}", 30), false, 200)
	x.Add(Field{Name: "city"}, strings.Repeat("Oslo ", 50))
	x.Add(Field{Name: "city"}, "Os\nlo")
	if x.Len() != 0 {
		t.Error(x.All())
	}
	dir := t.TempDir()
	const head = `{"darn_baseline":1}` + "\n" + `{"test":{"file":"a","title":"b"}}` + "\n"
	for name, c := range map[string][2]string{
		"old.jsonl": {head, "<nil>"}, "a.zip": {"PK", "download it again"}, "notes.txt": {"hello", "neither a trace"},
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(c[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open([]string{filepath.Join(dir, name)}, nil); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%s: %v", name, err)
		}
	}
	// One field is added to an index that is full.
	for i := len(x.treatments); i < maxFields; i++ {
		x.treatments[Field{Name: fmt.Sprint(i)}] = treatment{}
	}
	if err := os.WriteFile(filepath.Join(dir, "more.jsonl"), []byte(head+`{"value":{"name":"town","text":"Oslo"}}`+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := x.Read(filepath.Join(dir, "more.jsonl")); !strings.Contains(fmt.Sprint(err), "over 20,000 fields") {
		t.Error(err)
	}
	if _, err := Open([]string{t.TempDir()}, nil); !strings.Contains(fmt.Sprint(err), "--trace on") {
		t.Error(err)
	}
}

func BenchmarkAddBody(b *testing.B) {
	body := "[" + strings.Repeat(`{"name":"Blue mug","price":750,"owner":{"email":"a@corp.invalid"}},`, 10_000) + "0]"
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		New(nil).AddBody("http://a.invalid/products", "application/json", body, false, 200)
	}
}
