package repair

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const reachTimeout = 20 * time.Second

func checkURL(flag, address string) error {
	if u, err := url.Parse(address); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return fmt.Errorf("%s %q is not a web address; write it like https://preview.example.com", flag, address)
	}
	return nil
}

// parseOrigins returns origins in the form in which a browser has them.
func parseOrigins(given []string) (origins []string, err error) {
	for _, address := range given {
		if err := checkURL("--origin", address); err != nil {
			return nil, err
		}
		u, _ := url.Parse(address) // it has just been checked
		if strings.Trim(u.Path, "/") != "" {
			return nil, fmt.Errorf("--origin %q has a path; give only %s://%s", address, u.Scheme, u.Host)
		}
		origins = append(origins, strings.ToLower(u.Scheme+"://"+u.Host))
	}
	return origins, nil
}

// reach checks that something answers at an address. What it answers is for the tests to find out.
func reach(ctx context.Context, flag, address string) error {
	if err := checkURL(flag, address); err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	client := &http.Client{Timeout: reachTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil // the suite may be set to accept that
	}
	if err != nil {
		return fmt.Errorf("nothing answers at %s://%s (%w); start the app, or correct %s", req.URL.Scheme, req.URL.Host, errors.Unwrap(err), flag)
	}
	return resp.Body.Close()
}
