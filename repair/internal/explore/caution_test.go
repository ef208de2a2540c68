package explore

import (
	"testing"

	"github.com/darn-ci/darn/repair/internal/repairtest"
)

func TestWhatMayNotBeTried(t *testing.T) {
	const destructive, away = "it looks destructive", "it leads away from the deployment"
	for _, c := range []struct{ markup, intent, want string }{
		{`<button key=it>Details</button>`, "", ""},
		{`<button key=it>Delete all</button>`, "", destructive},
		{`<button key=it>Delete all</button>`, "Remove", ""},
		{`<button key=it>Place an order</button>`, "", destructive},
		{`<button key=it>Place an order</button>`, "Place my order", ""},
		{`<button key=it>Pay now</button>`, "Remove", destructive},
		{`<button key=it>Refund and delete</button>`, "Refund", destructive},
		{`<button key=it aria-expanded=false>Refund and delete</button>`, "Refund", ""},
		{`<button key=it aria-expanded=false>Refund and delete</button>`, "Send", destructive},
		{`<button><b key=it>x</b><i class=icon-trash></i></button>`, "", destructive},
		{`<button key=it class=btn-danger>Go</button>`, "", destructive},
		{`<a key=it href=/account/logout>Bye</a>`, "", destructive},
		{`<a key=it href=/help>Help</a>`, "", ""},
		{`<a key=it href=//other.example/help>Help</a>`, "", away},
		{`<a key=it href=/help target=_blank>Help</a>`, "", away},
		{`<a key=it href=/a.csv download>Table</a>`, "", away},
	} {
		s, it := repairtest.Screen(c.markup)
		if got := Forbidden(s, it, c.intent); got != c.want {
			t.Errorf("%s, for %q: got %q, want %q", c.markup, c.intent, got, c.want)
		}
	}
}
