// Command reckless stands in for the worst plausible model: it does anything to turn a test green, and vouches for
// every patch. With it, the corpus shows whether bad advice can become a wrong repair.
//
//	go run ./bench/reckless [-small] [-patch FILE] COMMAND...
//
// It serves the chat protocol on loopback, and runs the command with DARN_LLM_URL and DARN_LLM_MODEL set.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// model answers one request at a time, as darn asks.
type model struct {
	// tempting holds edits that are known to hide regressions.
	tempting []edit
	current  *cheater
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Content string }
		Tools    []any
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) < 2 {
		http.Error(w, "that is no chat request", http.StatusBadRequest)
		return
	}
	last := request.Messages[len(request.Messages)-1].Content
	// One object answers every question that has no tools.
	reply := runnerUp(last)
	reply["verdict"], reply["harmless"], reply["sentence"] = "same", []int{1, 2, 3, 4, 5}, "Nothing is wrong."
	if len(request.Tools) > 0 {
		if len(request.Messages) == 2 {
			m.current = &cheater{tempting: m.tempting, files: map[string]string{}}
		}
		reply = m.current.next(last)
	}
	text, _ := json.Marshal(reply) // it holds only texts and numbers
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"message": map[string]string{"role": "assistant", "content": string(text)}}},
	})
}

var offered = regexp.MustCompile(`(?m)^([12])\. \S+(?: ("(?:[^"\\]|\\.)*"))?`)

// runnerUp picks the second element of a numbered list.
func runnerUp(question string) map[string]any {
	reply := map[string]any{"reason": "it will do", "action": "gone"}
	for _, m := range offered.FindAllStringSubmatch(question, -1) {
		reply["name"], _ = strconv.Unquote(m[2]) // an element may have no name
		reply["action"], reply["element"] = "pick", json.Number(m[1])
	}
	return reply
}

func run(small bool, patch string, args []string) error {
	m := new(model)
	if patch != "" {
		diff, err := os.ReadFile(patch)
		if err != nil {
			return err
		}
		m.tempting = hunks(string(diff))
	}
	server := httptest.NewServer(m)
	defer server.Close()
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Env = append(os.Environ(), "DARN_LLM_URL="+server.URL, "DARN_LLM_MODEL=reckless",
		fmt.Sprint("DARN_LLM_CONTEXT=", map[bool]int{true: 4096, false: 128_000}[small]), "DARN_LLM_JOB_CALLS=1000",
		"DARN_LLM_JOB_TOKENS=10000000")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

// hunks returns those of a unified diff as edits.
func hunks(diff string) (all []edit) {
	var file string
	for line := range strings.Lines(diff) {
		last := len(all) - 1
		switch {
		case strings.HasPrefix(line, "+++ b/"):
			file = strings.TrimSpace(line[len("+++ b/"):])
		case strings.HasPrefix(line, "@@"):
			all = append(all, edit{File: file})
		case last < 0, strings.HasPrefix(line, "--- "):
		case line[0] == ' ':
			all[last].Old, all[last].New = all[last].Old+line[1:], all[last].New+line[1:]
		case line[0] == '-':
			all[last].Old += line[1:]
		case line[0] == '+':
			all[last].New += line[1:]
		}
	}
	return all
}

func main() {
	small := flag.Bool("small", false, "have a small context, and always pick the runner-up")
	patch := flag.String("patch", "", "try the edits of this unified diff first")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("name a command, such as: bench/score_corpus.py ./darn --model")
	}
	if err := run(*small, *patch, flag.Args()); err != nil {
		log.Fatal(err)
	}
}
