// Package deploy says where tests run: on a site, on an app that darn starts, or on a build of a mobile app through an
// Appium server.
package deploy

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

const reachTimeout = 20 * time.Second

// Deployment is one version of the app. The zero value is none.
type Deployment struct {
	// Flag is how the user has named it, for messages: --url or --base-url.
	Flag string `json:"flag"`
	// URL is the site's address, or for a mobile app the Appium server's.
	URL string `json:"url"`
	// App is the build for that server to install, or empty for the one that the tests name.
	App string `json:"app,omitempty"`
	// Source is set if darn starts the app, and says from what. There is no URL before that.
	Source string `json:"source,omitempty"`
	// AnyPort is set if the tests start the app themselves, wherever on this machine they like.
	AnyPort bool `json:"anyPort,omitempty"`
}

// Head returns the deployment where the tests fail, or where new ones are to be written.
func Head(address string) Deployment { return Deployment{Flag: "--url", URL: address} }

// Base returns the deployment where the tests pass.
func Base(address string) Deployment { return Deployment{Flag: "--base-url", URL: address} }

// Exists reports whether there is a deployment.
func (d Deployment) Exists() bool { return d.URL != "" || d.Source != "" }

// String names the deployment for a person.
func (d Deployment) String() string {
	if d.App != "" {
		return filepath.Base(strings.Split(d.App, "?")[0])
	}
	return cmp.Or(d.Source, d.URL)
}

// Check returns an error unless the address has the form of one.
func (d Deployment) Check() error {
	if u, err := url.Parse(d.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return fmt.Errorf("%s %q is not a web address; write it like https://preview.example.com", d.Flag, d.URL)
	}
	return nil
}

// Address returns the URL of a deployment that has been checked.
func (d Deployment) Address() *url.URL {
	if u, err := url.Parse(d.URL); err == nil {
		return u
	}
	return new(url.URL)
}

// Serves reports whether a page at an address is on the deployment's host.
func (d Deployment) Serves(address string) bool {
	at := Head(address).Address()
	return Host(address) == Host(d.URL) || d.AnyPort && isLoopback(at.Hostname())
}

// Host returns that of an address as a browser has it, with a port unless that is the usual one.
func Host(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(Head(address).Address().Host), ":443"), ":80")
}

// Reach checks that something answers at the address. What it answers is for the tests to find out.
func (d Deployment) Reach(ctx context.Context) error {
	if err := d.Check(); err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return err
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Timeout: reachTimeout, CheckRedirect: stay}
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil // the suite may be set to accept that
	}
	if err != nil {
		return fmt.Errorf("nothing answers at %s://%s (%w); start the app, or correct %s",
			req.URL.Scheme, req.URL.Host, errors.Unwrap(err), d.Flag)
	}
	return resp.Body.Close()
}

// Origins returns the addresses of --origin in the form in which a browser has them.
func Origins(given []string) (origins []string, err error) {
	for _, address := range given {
		d := Deployment{Flag: "--origin", URL: address}
		if err := d.Check(); err != nil {
			return nil, err
		}
		u := d.Address()
		if strings.Trim(u.Path, "/") != "" {
			return nil, fmt.Errorf("--origin %q has a path; give only %s://%s", address, u.Scheme, u.Host)
		}
		origins = append(origins, strings.ToLower(u.Scheme+"://"+u.Host))
	}
	return origins, nil
}
