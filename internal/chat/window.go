package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	// SmallWindow is the least context, in tokens, with which a model repairs by tools.
	SmallWindow = 16_000
	// usualWindow is taken for a model whose server does not tell. Hosted ones have at least that.
	usualWindow = 128_000
	// ollamaWindow is what Ollama gives a model on most machines. It cuts a longer prompt without a word.
	ollamaWindow = 4096
)

// Window returns the size of the model's context in tokens: its Context, or else what its server tells.
func (m Model) Window(ctx context.Context) int {
	for _, ask := range []func(context.Context) int{m.listedWindow, m.llamaWindow, m.ollamaWindow} {
		if m.Context <= 0 && m.APIVersion == "" {
			m.Context = ask(ctx)
		}
	}
	return cmp.Or(max(m.Context, 0), usualWindow)
}

// get leaves the answer as it is unless the server has one.
func (m Model) get(ctx context.Context, address string, answer any) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return
	}
	if response, err := m.Send(req); err == nil && response.Status == http.StatusOK {
		_ = json.Unmarshal(response.Body, answer)
	}
}

func (m Model) root() string { return strings.TrimSuffix(m.URL, "/v1") }

// listedWindow is for OpenRouter, vLLM and others that give it in their list of models.
func (m Model) listedWindow(ctx context.Context) int {
	var list struct {
		Data []struct {
			ID     string
			Length int `json:"context_length"`
			Window int `json:"context_window"`
			Most   int `json:"max_model_len"`
		}
	}
	m.get(ctx, m.URL+"/models", &list)
	for _, listed := range list.Data {
		if listed.ID == m.Name {
			return cmp.Or(listed.Length, listed.Window, listed.Most)
		}
	}
	return 0
}

func (m Model) llamaWindow(ctx context.Context) int {
	var properties struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	m.get(ctx, m.root()+"/props", &properties)
	return properties.Settings.Window
}

// ollamaWindow has the model loaded if need be, since Ollama tells only of those that are.
func (m Model) ollamaWindow(ctx context.Context) int {
	for _, load := range []bool{false, true} {
		if load {
			name, _ := json.Marshal(m.Name) // a string always encodes
			const request = `{"model":%s,"max_tokens":1,"messages":[{"role":"user","content":"Hello"}]}`
			_, _ = m.Post(ctx, fmt.Appendf(nil, request, name)) // the first question will show what is wrong
		}
		var running struct {
			Models []struct {
				Name   string
				Window int `json:"context_length"`
			}
		}
		if m.get(ctx, m.root()+"/api/ps", &running); running.Models == nil {
			return 0
		}
		for _, loaded := range running.Models {
			if loaded.Name == m.Name || loaded.Name == m.Name+":latest" {
				return cmp.Or(loaded.Window, ollamaWindow)
			}
		}
	}
	return ollamaWindow
}
