package main

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed page.js
var pageScript string

const (
	scriptPath = "/assets/runtime.js"
	// changesSize is the size to which the script's changes are padded, so that its length says nothing about them.
	changesSize = 16 << 10
)

var headStart = regexp.MustCompile(`(?i)<head(\s[^>]*)?>|<body(\s[^>]*)?>`)

// A proxy serves an app with some mutations.
type proxy struct {
	mutations []mutation
	script    string
	forward   *httputil.ReverseProxy
	rewritten sync.Map // from a response's body to the body that is served
}

// startProxy serves the app at upstream with some mutations, on a free loopback port. The caller closes the server.
func startProxy(upstream *url.URL, all []mutation) *httptest.Server {
	p := &proxy{mutations: all, script: scriptFor(all)}
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(upstream)
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: p.rewrite,
		// A browser that closes cancels its requests, which is not worth a line.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	return httptest.NewServer(p)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == scriptPath:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, p.script)
	case slices.Contains(p.mutations, mutation{Kind: kindRequest, From: r.Method + " " + r.URL.Path}):
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = io.WriteString(w, `{"error":"internal error"}`)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

func (p *proxy) rewrite(response *http.Response) error {
	var change func(string) string
	switch kind := response.Header.Get("Content-Type"); {
	case strings.Contains(kind, "html"):
		change = func(page string) string { return withScript(renameInHTML(page, p.mutations)) }
	case strings.Contains(kind, "css"):
		change = func(sheet string) string { return rename(sheet, syntaxSelectors, p.mutations) }
	case strings.Contains(kind, "javascript"):
		change = func(script string) string { return rename(script, syntaxCode, p.mutations) }
	default:
		return nil
	}
	defer response.Body.Close()
	original, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	cached, found := p.rewritten.Load(string(original))
	if !found {
		cached = change(string(original))
		p.rewritten.Store(string(original), cached)
	}
	body := cached.(string)
	response.Body, response.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return nil
}

// withScript makes a page load page.js first. A fragment of a page stays as it is.
func withScript(page string) string {
	at := headStart.FindStringIndex(page)
	if at == nil {
		return page
	}
	return page[:at[1]] + `<script src="` + scriptPath + `"></script>` + page[at[1]:]
}

// scriptFor returns page.js with the mutations that it makes. They are encoded, since darn searches an app's scripts
// for names and must find none here.
func scriptFor(all []mutation) string {
	changes := []mutation{}
	for _, m := range all {
		if m.isRename() || m.Kind == kindRequest {
			continue
		}
		m.Target.CSS = rename(m.Target.CSS, syntaxSelectors, all)
		m.Other.CSS = rename(m.Other.CSS, syntaxSelectors, all)
		changes = append(changes, m)
	}
	data, _ := json.Marshal(changes) // A mutation holds only strings.
	data = append(data, bytes.Repeat([]byte(" "), changesSize-len(data)%changesSize)...)
	return strings.Replace(pageScript, "CHANGES", base64.StdEncoding.EncodeToString(data), 1)
}
