package githubtest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
)

// Fault makes an operation fail.
type Fault struct {
	// Operation is a method and a path as in GitHub's description, such as "POST /repos/{owner}/{repo}/pulls".
	Operation string
	Status    int
	Header    http.Header
	Message   string
	// After makes the operation take effect all the same, as when only its answer is lost.
	After bool
}

// Fail makes the next n requests for an operation fail.
func (s *Server) Fail(n int, fault Fault) {
	defer s.lock()()
	served := append(operations(), graphQL())
	if !slices.ContainsFunc(served, func(op operation) bool { return op.name == fault.Operation }) {
		s.fail(fmt.Errorf("the stand-in has no operation %s", fault.Operation))
	}
	s.faults = append(s.faults, slices.Repeat([]*Fault{&fault}, n)...)
}

// FailAtRandom makes a share of all requests fail from now on: with 500 before or after they take effect,
// with 403, with 429, or because every token has just expired.
func (s *Server) FailAtRandom(share float64, seed uint64) {
	defer s.lock()()
	s.failShare, s.dice = share, rand.New(rand.NewPCG(seed, 0))
}

// nextFault returns the way in which a request is to fail, or nil.
func (s *Server) nextFault(op operation) *Fault {
	if i := slices.IndexFunc(s.faults, func(f *Fault) bool { return f.Operation == op.name }); i >= 0 {
		fault := s.faults[i]
		s.faults = slices.Delete(s.faults, i, i+1)
		return fault
	}
	if s.failShare == 0 || s.dice.Float64() >= s.failShare {
		return nil
	}
	soon := http.Header{"Retry-After": {"1"}}
	faults := []*Fault{
		{Status: http.StatusInternalServerError}, {Status: http.StatusInternalServerError, After: true},
		{Status: http.StatusForbidden, Message: "Forbidden"}, {Status: http.StatusForbidden, Header: soon},
		{Status: http.StatusTooManyRequests, Header: soon}, nil,
	}
	fault := faults[s.dice.IntN(len(faults))]
	if fault == nil {
		clear(s.tokens)
	}
	return fault
}

// Observe has watch called with the operation of each API request, after it has taken effect and before it is answered.
func (s *Server) Observe(watch func(operation string)) {
	defer s.lock()()
	s.watch = watch
}

// BeforeNextRefWrite has act called once, when a request to write a reference has arrived and has not yet taken effect.
// No look that the client takes beforehand can see what act does.
func (s *Server) BeforeNextRefWrite(act func()) {
	defer s.lock()()
	s.beforeWrite = act
}

func (s *Server) precede(op operation) {
	if op.name != graphQL().name && !strings.Contains(op.name, "/git/refs") {
		return
	}
	unlock := s.lock()
	act := s.beforeWrite
	s.beforeWrite = nil
	unlock()
	if act != nil {
		act()
	}
}
