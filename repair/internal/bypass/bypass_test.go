package bypass

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestChromiumSendsTheHeadersToASecureDeployment(t *testing.T) {
	preview := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "got %s at %s", r.Header.Get("X-Bypass"), r.URL.RequestURI())
	}))
	defer preview.Close()
	address, _ := url.Parse(preview.URL)
	for trusted, want := range map[bool]string{true: "got open-sesame at /a?b=1;c", false: ""} {
		transport := http.DefaultTransport
		if trusted {
			transport = preview.Client().Transport
		}
		proxies, err := open(t.Context(), transport, testenv.Chrome(t), t.TempDir(), http.Header{"X-Bypass": {"open-sesame"}}, address)
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := exec.CommandContext(t.Context(), proxies.Browser, "--headless", "--no-sandbox", "--user-data-dir="+t.TempDir(), "--dump-dom", preview.URL+"/a?b=1;c").Output()
		if !strings.Contains(string(shown), want) || !trusted && strings.Contains(string(shown), "open-sesame") {
			t.Errorf("with a certificate that is trusted: %v, the page is %q", trusted, shown)
		}
		if err := proxies.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestParse(t *testing.T) {
	headers, err := Parse("\r\n CF-Access-Client-Id: a:b \r\n\nx-bypass:c\n")
	if err != nil || fmt.Sprint(headers) != "map[Cf-Access-Client-Id:[a:b] X-Bypass:[c]]" {
		t.Errorf("got %v, %v", headers, err)
	}
	if _, err := Parse("a: b\nhunter2-token"); err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("want the line and not its text, got %v", err)
	}
}

func TestOnlyADeploymentGetsTheHeadersThroughTheForwarder(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, "got ", r.Header.Get("X-Bypass")) })
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		preview, other := start(echo), start(echo)
		address, _ := url.Parse(preview.URL)
		proxies, err := open(t.Context(), preview.Client().Transport, "chromium", t.TempDir(), http.Header{"X-Bypass": {"open-sesame"}}, address)
		if err != nil {
			t.Fatal(err)
		}
		forwarder, _ := url.Parse(strings.TrimPrefix(proxies.Env[0], "HTTP_PROXY="))
		client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(forwarder), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
		for site, want := range map[*httptest.Server]string{preview: "got open-sesame", other: "got "} {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, site.URL, nil)
			reply, err := client.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := io.ReadAll(reply.Body); reply.Body.Close() != nil || string(got) != want {
				t.Errorf("%s answers %q, want %q", site.URL, got, want)
			}
		}
		client.CloseIdleConnections()
		if err := proxies.Close(); err != nil {
			t.Error(err)
		}
		preview.Close()
		other.Close()
	}
}
