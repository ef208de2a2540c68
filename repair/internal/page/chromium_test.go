package page

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestAPageWithTooManyElementsIsRefused(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := free.Addr().(*net.TCPAddr).Port
	free.Close()
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Chrome(t)), chromedp.NoSandbox, remote.WebSocket, chromedp.Flag("remote-debugging-port", fmt.Sprint(port)))...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[int](fmt.Sprintf(`(document.body.innerHTML = '<p hidden></p>'.repeat(%d)).length`, maxElements))); err != nil {
		t.Fatal(err)
	}
	tab := Tab{Port: port, Target: string(chromedp.FromContext(ctx).Target.TargetID)}
	if _, err := tab.Snapshot(t.Context(), false); !strings.Contains(fmt.Sprint(err), "more than 50000 elements") {
		t.Errorf("got %v", err)
	}
}
