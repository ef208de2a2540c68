package bypass

import (
	"encoding/base64"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
)

// forwarder is an HTTP proxy for a framework that sends the browser's requests itself, as Cypress does. It takes those
// for a deployment to that one's proxy, and passes all others on as they are.
type forwarder struct {
	transport *http.Transport
	// proxies holds the handler of each deployment by its host and port, and addresses where that listens.
	proxies   map[string]http.Handler
	addresses map[string]string
}

func (f forwarder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		f.tunnel(w, r)
	} else if own := f.proxies[r.URL.Scheme+"://"+hostAndPort(r.URL)]; own != nil {
		own.ServeHTTP(w, r)
	} else {
		(&httputil.ReverseProxy{
			Transport: f.transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, 0),
			Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		}).ServeHTTP(w, r)
	}
}

func (f forwarder) tunnel(w http.ResponseWriter, r *http.Request) {
	address, upstream := f.addresses[r.Host], (*url.URL)(nil)
	if address == "" {
		// A proxy that cannot be understood is none.
		upstream, _ = http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: r.Host}})
		if address = r.Host; upstream != nil {
			address = hostAndPort(upstream)
		}
	}
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	// Whichever side cannot be written to ends the copying below.
	if upstream == nil {
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	} else {
		if password, has := upstream.User.Password(); has {
			credentials := upstream.User.Username() + ":" + password
			r.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(credentials)))
		}
		r.Body = nil
		_ = r.Write(server)
	}
	go func() {
		_, _ = io.Copy(server, buffered)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
