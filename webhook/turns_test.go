package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestLargeBodiesWaitTheirTurnAndOthersDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var read atomic.Int32
		release := make(chan struct{})
		handler := InTurn(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			read.Add(1)
			<-release
		}))
		send := func(size int) {
			go handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat("a", size))))
			synctest.Wait()
		}
		for range maxLarge + 2 {
			send(2 * usualBody)
		}
		send(usualBody)
		before := read.Load()
		close(release)
		synctest.Wait()
		if before != maxLarge+1 || read.Load() != maxLarge+3 {
			t.Errorf("%d bodies were read at once, and %d in the end", before, read.Load())
		}
	})
}
