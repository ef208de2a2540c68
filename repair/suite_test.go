package repair

import (
	"testing"
	"testing/fstest"
)

func TestAWebServerInACommentIsNone(t *testing.T) {
	for config, want := range map[string]bool{
		"export default { use: { baseURL: 'http://localhost:3000' }, webServer: { command: 'x' } };": true,
		"export default {\n  webServer,\n};":                                             true,
		"export default {\n  // webServer: {\n  /* the webServer */\n   * webServer\n};": false,
		"export default {}; // no webServer":                                             false,
	} {
		if got := HasWebServer(fstest.MapFS{"e2e/playwright.config.ts": {Data: []byte(config)}}, ""); got != want {
			t.Errorf("%s: got %v", config, got)
		}
	}
}
