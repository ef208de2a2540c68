# Each target installs what it needs. Only Chromium and Python may go outside this folder.

GOLANGCI_LINT_VERSION := 2.12.2
RUFF_VERSION := 0.17.8
MYPY_VERSION := 2.5.0

NODE_MODULES := node_modules/.package-lock.json
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
PYTHON_TOOLS := .tools/ruff-$(RUFF_VERSION)-mypy-$(MYPY_VERSION)

# What `make model` serves; see docs/model.md.
MODEL := HuggingFaceTB/SmolLM2-1.7B-Instruct
MODEL_PORT := 8091

# Starts a command with CHROME_BIN set.
WITH_CHROME := scripts/with-chrome.sh

.DEFAULT_GOAL := help
.PHONY: help setup build demo test lint lint-go lint-js lint-python bench model need-go need-node

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-7s %s\n", $$1, $$2 }' Makefile

setup: $(NODE_MODULES) ## Install the npm packages, and a Chromium if there is none
	@$(WITH_CHROME) true

build: need-go ## Build ./darn
	go build -o darn .

demo: build setup ## Repair the example shop's tests through the service, with no account or key
	$(WITH_CHROME) go run ./examples/demo

# Go's test cache does not see the files that Node and Chromium read, hence -count=1.
test: lint setup ## Run the linters, the type checkers and every test
	$(WITH_CHROME) go test -race -count=1 -timeout 40m ./...

lint: lint-go lint-js lint-python ## Run the linters and the type checkers

# A cache shared between clones would report findings under another clone's paths.
lint-go: need-go $(GOLANGCI_LINT)
	scripts/check-gofmt.sh
	go vet ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/golangci-cache" $(GOLANGCI_LINT) run

lint-js: $(NODE_MODULES)
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc -p tsconfig.json
	node_modules/.bin/tsc -p tsconfig.browser.json

lint-python: $(PYTHON_TOOLS)/installed
	$(PYTHON_TOOLS)/bin/ruff check --no-cache bench scripts
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --diff --quiet bench/*.py scripts/*.py
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir .tools/mypy-cache bench/*.py

bench: build setup $(PYTHON_TOOLS)/installed ## Measure repairs and speed; with MATCH_DATA=FOLDER, the matcher too
	PYTHON=$(PYTHON_TOOLS)/bin/python $(WITH_CHROME) scripts/bench.sh

model: ## Serve a small local model with llama.cpp, and print the settings for it
	@scripts/model.sh "$(MODEL)" $(MODEL_PORT)

need-go:
	@scripts/need.sh go cc

need-node:
	@scripts/need.sh node

$(NODE_MODULES): package-lock.json | need-node
	npm ci --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@

$(GOLANGCI_LINT): | need-go
	scripts/install-golangci-lint.sh $(GOLANGCI_LINT_VERSION) $(@:/bin/golangci-lint=)

$(PYTHON_TOOLS)/installed:
	scripts/install-python-tools.sh $(PYTHON_TOOLS) ruff==$(RUFF_VERSION) mypy==$(MYPY_VERSION)
	@touch $@
