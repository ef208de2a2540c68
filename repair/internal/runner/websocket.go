package runner

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/websocket"
)

// openToBrowsers has the bridge take WebSockets too, for a shim that runs in a page. It returns their address.
func (b *bridge) openToBrowsers(ctx context.Context) (address string, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("listen on loopback: %w", err)
	}
	sockets := make(chan func())
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: websocket.Server{Handler: func(conn *websocket.Conn) {
		// The connection lasts as long as its handler.
		served := make(chan struct{})
		select {
		case sockets <- func() { defer close(served); b.serve(b.open, conn) }:
			<-served
		case <-b.open.Done():
		}
	}}}
	go func() { _ = server.Serve(listener) }()
	b.running.Go(func() {
		defer func() { _ = server.Close() }()
		for {
			select {
			case serve := <-sockets:
				b.running.Go(serve)
			case <-b.open.Done():
				return
			}
		}
	})
	return fmt.Sprintf("%d:%s", listener.Addr().(*net.TCPAddr).Port, b.token), nil
}
