package webhook

import (
	"context"
	"io"
	"net/http"
)

const (
	// usualBody is the size in bytes that nearly every delivery stays under, and maxLarge how many over it are read at
	// once.
	usualBody = 1 << 20
	maxLarge  = 4
)

// InTurn has large bodies wait their turn, since anyone can send them and each is held whole until its signature is
// checked.
func InTurn(handler http.Handler) http.Handler {
	turns := make(chan struct{}, maxLarge)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := &waitingBody{ReadCloser: r.Body, ctx: r.Context(), turns: turns}
		defer func() {
			if body.hasTurn {
				<-turns
			}
		}()
		r.Body = body
		handler.ServeHTTP(w, r)
	})
}

type waitingBody struct {
	io.ReadCloser
	ctx     context.Context
	turns   chan struct{}
	read    int
	hasTurn bool
}

func (b *waitingBody) Read(p []byte) (int, error) {
	if b.read > usualBody && !b.hasTurn {
		select {
		case b.turns <- struct{}{}:
			b.hasTurn = true
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
	}
	n, err := b.ReadCloser.Read(p)
	b.read += n
	return n, err
}
