// Package bypass gets a browser past the protection of a preview, with headers that no other origin is sent.
//
// A header that a test framework sets goes to every origin, or follows a redirect to one. So the browser knows
// nothing of them: it finds the deployments on loopback, where a proxy for each adds the headers.
package bypass

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Parse reads lines like "Name: value". Its errors hold no value.
func Parse(lines string) (http.Header, error) {
	headers := http.Header{}
	for n, line := range strings.Split(lines, "\n") {
		name, value, found := strings.Cut(strings.TrimSpace(line), ":")
		value = strings.TrimSpace(value)
		switch {
		case name == "" && !found:
		case !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return nil, fmt.Errorf("line %d is not a header; write one on each line, like x-vercel-protection-bypass: SECRET",
				n+1)
		default:
			headers.Add(name, value)
		}
	}
	return headers, nil
}

// Proxies are the running servers, one for each deployment.
type Proxies struct {
	// Browser is a program that starts the browser so that it goes through them.
	Browser string
	// Env holds the variables that do the same for a framework that sends the browser's requests itself.
	Env []string

	servers   []*http.Server
	transport *http.Transport
}

// Open starts a proxy for the origin of each deployment, and writes their Browser into a folder.
func Open(ctx context.Context, browser, folder string, headers http.Header, deployments ...*url.URL) (*Proxies, error) {
	return open(ctx, http.DefaultTransport, browser, folder, headers, deployments...)
}

// open is Open with proxies whose transport is like the given one.
func open(
	ctx context.Context, like http.RoundTripper, browser, folder string, headers http.Header, deployments ...*url.URL,
) (*Proxies, error) {
	p := &Proxies{Browser: filepath.Join(folder, filepath.Base(browser)), transport: like.(*http.Transport).Clone()}
	p.transport.DisableCompression = true
	certificate, pin, err := selfSigned()
	if err != nil {
		return nil, err
	}
	var rules []string
	all := forwarder{p.transport, map[string]http.Handler{}, map[string]string{}}
	for _, d := range deployments {
		var secure *tls.Config
		if d.Scheme == "https" {
			secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
		}
		proxy := p.proxy(d, headers)
		address, err := p.serve(ctx, proxy, secure)
		if err != nil {
			return nil, err
		}
		rules = append(rules, fmt.Sprintf("MAP %s %s", hostAndPort(d), address))
		all.proxies[d.Scheme+"://"+hostAndPort(d)], all.addresses[hostAndPort(d)] = proxy, address
	}
	address, err := p.serve(ctx, all, nil)
	if err != nil {
		return nil, err
	}
	for _, variable := range []string{"HTTP_PROXY=http://" + address, "HTTPS_PROXY=http://" + address, "NO_PROXY=<-loopback>"} {
		p.Env = append(p.Env, variable, strings.ToLower(variable))
	}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	script := fmt.Sprintf("#!/bin/sh\nexec %s \"$@\" %s %s\n", quote(browser),
		quote("--host-resolver-rules="+strings.Join(rules, ",")), quote("--ignore-certificate-errors-spki-list="+pin))
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(p.Browser, []byte(script), 0o700)); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func hostAndPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
}

// serve starts a server on loopback, and returns its address. If it cannot, it closes the others.
func (p *Proxies) serve(ctx context.Context, handler http.Handler, secure *tls.Config) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", errors.Join(fmt.Errorf("listen on loopback: %w", err), p.Close())
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, 0),
	}
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String(), nil
}

// proxy passes every request to the deployment alone, and its redirects back to the browser.
func (p *Proxies) proxy(deployment *url.URL, headers http.Header) http.Handler {
	return &httputil.ReverseProxy{
		Transport: p.transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = deployment.Scheme
			r.Out.URL.Host = deployment.Host
			r.Out.Host = ""
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			for name, values := range headers {
				r.Out.Header[name] = values
			}
		},
	}
}

// Close ends the proxies.
func (p *Proxies) Close() (err error) {
	for _, server := range p.servers {
		err = errors.Join(err, server.Close())
	}
	p.transport.CloseIdleConnections()
	return err
}

// selfSigned returns a certificate, and the pin by which Chromium is told to accept it.
func selfSigned() (tls.Certificate, string, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, "", err
	}
	template := &x509.Certificate{
		DNSNames: []string{"darn.invalid"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 7),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	public, keyErr := x509.MarshalPKIXPublicKey(key.Public())
	pin := sha256.Sum256(public)
	return tls.Certificate{
		Certificate: [][]byte{der}, PrivateKey: key,
	}, base64.StdEncoding.EncodeToString(pin[:]), errors.Join(err, keyErr)
}
