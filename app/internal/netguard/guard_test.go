package netguard

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

func isRefusal(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return refused
}

// Check connects to nothing, and the names are looked up in a table.
func TestPrivateAddressesAreRefusedUnlessAllowed(t *testing.T) {
	names := map[string]string{"public.test": "203.0.113.7", "inner.test": "10.0.0.7", "both.test": "203.0.113.7 10.0.0.8", "staging.test": "10.2.0.1", "npm.test": "10.3.0.1"}
	g := New("10.1.0.0/16", "staging.test", "192.168.0.9:8443", "fd00::9")
	g.lookup = func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
		for addr := range strings.FieldsSeq(names[host]) {
			found = append(found, netip.MustParseAddr(addr))
		}
		return found, nil
	}
	g = g.With("https://user:secret@npm.test/", "no URL")
	for want, hosts := range map[bool]string{
		true: `127.0.0.1 localhost:3000 app.LOCALHOST. 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.9 169.254.0.1 100.64.0.1 224.0.0.1 [::1] [::] [fe80::1%25eth0]
			[fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] 2130706433 0x7f.1 127.1 010.0.0.1 １２７.0.0.１ inner.test both.test npm.test:22 public.test@10.0.0.1 :80`,
		false: "203.0.113.7 public.test:8443 [2001:db8::1] unknown.test 10.1.2.3:5432 staging.test:3000 10.2.0.1 192.168.0.9:8443 [fd00::9] npm.test",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if err := g.Check(t.Context(), "https://"+host+"/a"); isRefusal(err) != want {
				t.Errorf("%s: %v", host, err)
			}
		}
	}
}

func TestAClientIsNotRedirectedToAnAddressThatIsRefused(t *testing.T) {
	inner := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the inner server was reached") }))
	defer inner.Close()
	preview := httptest.NewServer(http.RedirectHandler(inner.URL, http.StatusFound))
	defer preview.Close()
	g := New().With(preview.URL)

	response, err := (&http.Client{Transport: g}).Get(preview.URL)
	if err == nil {
		response.Body.Close()
	}
	if !isRefusal(err) || !strings.Contains(err.Error(), inner.URL) {
		t.Errorf("got %v", err)
	}
	if _, err := g.Dial(t.Context(), "tcp", inner.Listener.Addr().String()); !isRefusal(err) {
		t.Errorf("dialled with %v", err)
	}
}
