// Command runnerup stands in for the worst plausible model: it always picks the second element
// that it is offered. With it, the corpus shows whether bad advice can become a wrong repair.
//
//	go run ./bench/runnerup COMMAND...
//
// It serves the chat protocol on loopback, and runs the command with DARN_LLM_URL and DARN_LLM_MODEL set.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

var offered = regexp.MustCompile(`(?m)^([12])\. \S+(?: ("(?:[^"\\]|\\.)*"))?`)

func answer(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []struct{ Content string } }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := `{"reason": "nothing is offered", "action": "gone"}`
	for _, message := range request.Messages {
		for _, m := range offered.FindAllStringSubmatch(message.Content, -1) {
			name, _ := strconv.Unquote(m[2]) // an element may have no name
			quoted, _ := json.Marshal(name)
			reply = fmt.Sprintf(`{"reason": "it is the runner-up", "action": "pick", "name": %s, "element": %s}`, quoted, m[1])
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"message": map[string]string{"role": "assistant", "content": reply}}},
	})
}

func run(args []string) error {
	server := httptest.NewServer(http.HandlerFunc(answer))
	defer server.Close()
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Env = append(os.Environ(), "DARN_LLM_URL="+server.URL, "DARN_LLM_MODEL=runner-up")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("name a command, such as: bench/score_corpus.py ./darn --model")
	}
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
