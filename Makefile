VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= /usr/local
TESTFLAGS ?=
# .ci/run sets RACE, for the race detector, which needs a C compiler.
RACE ?=
FUZZTIME ?= 5m
FUZZRACES ?= 3000
PREACT ?= latest
HTM ?= latest
SCREENSHOT ?= latest
FLAG_ICONS ?= latest

# Not every shell expands the ~ of PREFIX=~/.local, and none does inside quotes.
BINDIR = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX)/bin)
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)
# Tests make a lot of garbage, and have memory to spare.
TEST := GOGC=400 go run ./tools/testreport go test -json -timeout 40m $(TESTFLAGS)
# The race detector would only slow these down. The core has no goroutines, and
# the tests from outside run daemons that have the detector themselves.
UNWATCHED := /(tests|internal/(race|standings|telemetry|game))(/|$$)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)"

.PHONY: help build run test test-windows lint lint-go lint-js lint-c update-js bench soak fuzz dist install clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/racefeedd
	$(BUILD) -o bin/racefeedd ./cmd/racefeedd

run: build ## Run the demo: a simulated race at http://localhost:8777
	bin/racefeedd demo

test: ## Run the tests, and list any that were skipped
ifeq ($(RACE),)
	@$(TEST) ./...
else
	@$(TEST) -race $$(go list ./... | grep -Ev '$(UNWATCHED)'); watched=$$?; \
		RACE_DETECTOR=1 $(TEST) $$(go list ./... | grep -E '$(UNWATCHED)') && exit $$watched
endif

test-windows: ## Run the Windows build under Wine (needs Linux on amd64, Wine and MinGW)
	@$(TEST) -tags wine -count 1 ./tests/windows

lint: lint-go lint-js ## Lint and type-check the Go and the JavaScript (needs Node.js)

lint-go: $(LINT)
	$(LINT) run ./...
	GOOS=windows $(LINT) run ./cmd/... ./internal/...
	cd bench && ../$(LINT) run ./...

lint-js: node_modules/.package-lock.json
	npm run --silent lint

lint-c: ## Lint the C header and its example (needs cppcheck)
	cppcheck -q --error-exitcode=1 --enable=warning,portability,performance --std=c99 -Isdk/c sdk/c/example.c tests/testdata/csdk/game.c

update-js: ## Update the pages' libraries and flags, to the latest or to PREACT, HTM, SCREENSHOT and FLAG_ICONS
	npm install --save-dev --save-exact --omit-lockfile-registry-resolved --no-audit --no-fund preact@$(PREACT) htm@$(HTM) \
		modern-screenshot@$(SCREENSHOT) flag-icons@$(FLAG_ICONS)
	node tools/third-party.mjs

bench: ## Measure the daemon beside its peers (Linux, two idle cores)
	cd bench && go run . $(BENCHFLAGS)

soak: ## Abuse a running daemon for ten minutes, and play whole races in real time, on loopback
	go test -tags soak -count 1 -timeout 20m -v ./tests/soak
	go test -tags soak -count 1 -timeout 30m -v -run '^TestSoak' ./tests ./tests/ac

fuzz: ## Check the properties on FUZZRACES new races, and run each fuzz target for FUZZTIME (default 5m)
	go test ./internal/race -count 1 -timeout 0 -run 'Stray|Rewinds|Naive|AddUp|Split' -rapid.seed 0 -rapid.checks $(FUZZRACES)
	@set -e; grep -rHo --include '*_test.go' '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ target; do \
		echo "$$target in $$(dirname $$file)"; \
		go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 0; \
	done

dist: ## Build the release archives and their checksums in dist/
	go run ./tools/dist -version $(VERSION)

$(LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

install: build ## Install into PREFIX/bin (default /usr/local)
	install -d "$(BINDIR)"
	install -m 755 bin/racefeedd "$(BINDIR)/racefeedd"

clean: ## Remove what was built
	rm -rf bin dist node_modules
