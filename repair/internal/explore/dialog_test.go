package explore

import (
	"testing"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func dialogOf(t *testing.T, content string) (s *page.Screen, layer, it int) {
	t.Helper()
	s, it = repairtest.Screen(`<main><button>Save</button></main><dialog>` + content + `</dialog>`)
	layers := Layers(s)
	if len(layers) != 1 {
		t.Fatalf("%s: the layers are %v", content, layers)
	}
	return s, layers[0], it
}

// In these tables key=it marks the button to press, if there is one.

func TestADialogIsConfirmedOnlyForWhatTheTestIsDoing(t *testing.T) {
	for _, c := range []struct {
		intent, content string
		doubted         bool
	}{
		{"Delete", `<p>Delete this note?</p><button>Cancel</button><button key=it>Delete</button>`, false},
		{"Save", `<p>Are you sure?</p><button>No</button><button key=it>Yes</button>`, false},
		{"Cancel order", `<p>Are you sure?</p><button>Cancel</button><button key=it>Cancel order</button>`, false},
		{"Save", `<p>That name already exists. Go on?</p><button>No</button><button key=it>Yes</button>`, true},
		{"Save", `<p>Delete all drafts?</p><button>No</button><button>Yes</button>`, false},
		{"Save", `<p>Saving failed. Try again?</p><button>No</button><button>Yes</button>`, false},
		{"Save", `<p>Are you sure?</p><button>OK</button><button>Continue</button>`, false},
		{"Save", `<p>Welcome</p><button>OK</button>`, false},
	} {
		s, layer, want := dialogOf(t, c.content)
		if got, doubt := Confirmation(s, layer, c.intent); got != want || doubt != c.doubted {
			t.Errorf("%s, after %q: got %d with doubt %v, want %d", c.content, c.intent, got, doubt, want)
		}
	}
}

func TestANoticeIsDismissedByAgreeingToLeast(t *testing.T) {
	for _, content := range []string{
		`<p>We use cookies</p><button>Accept all</button><button key=it>Reject</button>`,
		`<p>We use cookies</p><button key=it>Accept all</button><button>Settings</button>`,
		`<p>News</p><button>OK</button><button key=it class=close></button>`,
		`<p>News</p><button>Subscribe</button>`,
		`<p>Something went wrong</p><button>Close</button>`,
	} {
		s, layer, want := dialogOf(t, content)
		if got := Dismissal(s, layer); got != want {
			t.Errorf("%s: got %d, want %d", content, got, want)
		}
	}
}
