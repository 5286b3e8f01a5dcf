GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: build
build: ## Build bin/kindsmith.
	go build -o bin/kindsmith ./cmd/kindsmith

.PHONY: example
example: build ## Generate the MySQL API into out/mysql, as a module of its own, and run its tests.
	mkdir -p out/mysql
	cp specs/mysql/kindsmith.yaml go.sum out/mysql
	sed 's|^module .*|module example.com/mysql|' go.mod > out/mysql/go.mod
	bin/kindsmith generate out/mysql/kindsmith.yaml
	@find out/mysql/api out/mysql/config -type f | sort
	cd out/mysql && go test ./...

.PHONY: example-apiserver
example-apiserver: ## Run the aggregated server of specs/aggregated on an embedded etcd, on loopback.
	mkdir -p out/apiserver
	cd golden && go build -o ../out/apiserver/server ./example-apiserver
	out/apiserver/server "$(CURDIR)/out/apiserver"

.PHONY: test
test: ## Run every test, those on a real API server included.
	go test -timeout 60m ./...
	cd golden && go test -timeout 60m ./...

.PHONY: test-quick
test-quick: ## Run the unit, golden and command tests, without the slow ones and without an API server.
	go test -short -vet=off ./...
	cd golden && go test -short -vet=off ./cases ./compat ./conversion ./protobuf

# The older servers. SERVERS=dir names a directory with one for each release, which has kube-apiserver and etcd.
RELEASES := 1.29 1.30 1.32 1.34
MICROMAMBA ?= micromamba

HELM ?= bin/helm/bin/helm
HELM3 ?= bin/helm3/bin/helm
KUBECTL ?= bin/kubectl/bin/kubectl

.PHONY: test-releases
test-releases: $(HELM) $(if $(SERVERS),,$(RELEASES:%=bin/servers/%/bin/kube-apiserver)) ## Test on real older API servers, from conda-forge or from SERVERS=dir.
	cd golden && go test ./e2e -timeout 60m -run TestReleases -releases "$(abspath $(or $(SERVERS),bin/servers))" -helm "$(abspath $(HELM))"

.PHONY: test-install
test-install: $(HELM) $(HELM3) $(KUBECTL) bin/servers/1.30/bin/kube-apiserver bin/servers/1.34/bin/kube-apiserver ## Install the tutorial's chart, a kustomization and an aggregated server on real API servers. CORPUS=dir adds cert-manager's CRDs.
	cd golden && go test ./e2e -timeout 30m -run 'TestInstall|TestKustomize' -releases "$(abspath bin/servers)" -helm "$(abspath $(HELM))" -helm3 "$(abspath $(HELM3))" -kubectl "$(abspath $(KUBECTL))" -corpus "$(abspath $(CORPUS))"

.PHONY: test-openapi
test-openapi: bin/openapi/node_modules/@asyncapi/modelina ## Give the OpenAPI document to a validator, and to generators for TypeScript and Python. Needs npm.
	go test ./internal/emit/document -count 1 -tools "$(abspath bin/openapi)"

.PHONY: vet
vet: ## Run go vet.
	go vet ./...
	cd golden && go vet ./...

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint, which is installed under bin/ first.
	$(GOLANGCI_LINT) run
	cd golden && "$(abspath $(GOLANGCI_LINT))" run

.PHONY: golden
golden: ## Rewrite the expected output of the cases in specs/.
	go test ./generator -run 'TestGolden|TestErrors' -update

.PHONY: record-release
record-release: ## Store what later releases must stay compatible with: make record-release NAME=v1.0.0.
	$(if $(NAME),,$(error name the release: make record-release NAME=v1.0.0))
	go test ./internal/testutil/compat -count 1 -record "$(NAME)"
	go test ./cmd/kindsmith -count 1 -run TestReleasedCommands -record "$(NAME)"
	cd golden && go test ./compat -count 1 -record "$(NAME)"

# The oldest releases that generated code supports, as docs/reference/generated-code.md states them.
OLDEST_LANGUAGE := 1.24.0
OLDEST_KUBERNETES := v0.34.0
OLDEST_CONTROLLER_RUNTIME := v0.22.0
OLDEST_GO ?= go

.PHONY: oldest
oldest: build ## Vet and test the code of specs/ with the oldest Go and apimachinery: make oldest [OLDEST_GO=path/to/go].
	rm -rf out/oldest && mkdir -p out/oldest/cases
	for spec in specs/*/kindsmith.yaml; do name=$$(basename $${spec%/*}); cp -R golden/cases/$$name specs/$$name out/oldest/cases || exit; done
	printf 'module github.com/kindsmith/kindsmith/golden\ngo $(OLDEST_LANGUAGE)\n' > out/oldest/go.mod
	printf 'require k8s.io/%s $(OLDEST_KUBERNETES)\n' api apiextensions-apiserver apimachinery apiserver client-go >> out/oldest/go.mod
	printf 'require sigs.k8s.io/controller-runtime $(OLDEST_CONTROLLER_RUNTIME)\n' >> out/oldest/go.mod
	cd out/oldest && $(OLDEST_GO) mod tidy
	for spec in out/oldest/cases/*/kindsmith.yaml; do bin/kindsmith generate $$spec || exit; done
	cd out/oldest && grep -qx 'go $(OLDEST_LANGUAGE)' go.mod && grep -q 'k8s.io/apimachinery $(OLDEST_KUBERNETES)$$' go.mod
	cd out/oldest && $(OLDEST_GO) vet ./... && $(OLDEST_GO) test ./...

CONTROLLER_GEN := bin/controller-gen-v0.23.0/controller-gen

BENCH = go run ./internal/testutil/bench -kindsmith "$(abspath bin/kindsmith)" -controller-gen "$(abspath $(CONTROLLER_GEN))" \
	$(if $(SPEC),-spec "$(SPEC)") $(if $(CRDS),-crds "$(CRDS)") $(if $(REPOSITORY),-repository "$(REPOSITORY)") \
	$(if $(API),-packages "$(API)") $(if $(EDIT),-edit "$(EDIT)") $(if $(RUNS),-runs $(RUNS)) \
	$(if $(BASELINE),-baseline "$(abspath $(BASELINE))")

.PHONY: bench
bench: build $(CONTROLLER_GEN) ## Time kindsmith beside controller-gen: make bench [SPEC=file | CRDS=dir | REPOSITORY=dir] [EDIT=words] [BASELINE=program].
	$(BENCH)

.PHONY: bench-check
bench-check: build ## Time check on plain CRDs and on their imported spec: make bench-check CRDS=dir EDIT=words.
	$(BENCH) -checks

.PHONY: bench-all
bench-all: build $(CONTROLLER_GEN) bin/generators/client-gen ## Like bench, and also time more outputs and many kinds.
	$(BENCH) -generators "$(abspath bin/generators)"

FUZZTIME ?= 10m

# Inputs are slow to run, so by default Go would spend most of the time shrinking them.
.PHONY: fuzz
fuzz: ## Run each fuzzer in turn: make fuzz [FUZZTIME=10m].
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' internal golden | while IFS=': ' read -r file _ name; do \
		go test -C "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x || exit; \
	done

.PHONY: catalog
catalog: ## Rebuild the embedded catalog of Kubernetes types.
	go run ./internal/compile/typereader/mkcatalog internal/compile/typereader/catalog

VERSION ?= $(or $(shell git describe --tags --always --dirty 2>/dev/null),devel)
PLATFORMS ?= $(shell go env GOOS)_$(shell go env GOARCH)

.PHONY: dist
dist: $(PLATFORMS:%=dist/kindsmith_%.tar.gz) ## Build release archives in dist/: make dist PLATFORMS="linux_amd64 darwin_arm64".
	cd dist && { sha256sum *.tar.gz 2>/dev/null || shasum -a 256 *.tar.gz; } > checksums.txt

dist/kindsmith_%.tar.gz: FORCE
	rm -rf dist/$* && mkdir -p dist/$*
	CGO_ENABLED=0 GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) \
		go build -trimpath -ldflags '-s -w -X github.com/kindsmith/kindsmith/internal/cli.release=$(VERSION)' -o dist/$*/ ./cmd/kindsmith
	cp -R README.md CHANGELOG.md docs dist/$*/ && rm dist/$*/docs/*.go
	cd dist/$* && tar -czf ../$(@F) *
	rm -rf dist/$*

.PHONY: FORCE
FORCE:

.PHONY: corpus
corpus: $(HELM) ## Import the CRDs of each project under CORPUS=dir, and check the result.
	$(if $(CORPUS),,$(error name the directory of projects: make corpus CORPUS=dir))
	go run ./internal/testutil/corpus "$(CORPUS)"
	corpus=$$(cd "$(CORPUS)" && pwd) && cd golden && go test ./e2e -timeout 60m -run OnTheCorpus -corpus "$$corpus" -helm "$(abspath $(HELM))"
	go test ./internal/emit/jsonschemas ./internal/check/apitest ./internal/check/breaking -run OnTheCorpus -corpus "$(abspath $(CORPUS))"

MODULE ?= sigs.k8s.io/cluster-api/api@v1.14.2
PACKAGES ?= ...

.PHONY: import-go
import-go: $(CONTROLLER_GEN) ## Import a published Go module, and compare with controller-gen: make import-go [MODULE=path@version] [PACKAGES=apis/...].
	go test ./internal/importer/fromgo -count 1 -timeout 60m -v -run TestPublishedModule \
		-module "$(MODULE)" -packages "$(PACKAGES)" -controller-gen "$(abspath $(CONTROLLER_GEN))"

APIDIFF := bin/apidiff/apidiff

.PHONY: migrate
migrate: build $(CONTROLLER_GEN) $(APIDIFF) ## Migrate a copy of a published module, and check it: make migrate MODULE=path@version [API="./api/..."].
	PATH="$(CURDIR)/bin:$(abspath $(dir $(CONTROLLER_GEN))):$(abspath $(dir $(APIDIFF))):$$PATH" \
		sh hack/migrate.sh "$(MODULE)" "$${TMPDIR:-/tmp}/kindsmith-migrate/$(notdir $(MODULE))" $(API)

.PHONY: help
help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-15s %s\n", $$1, $$2 }' Makefile

bin/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

bin/controller-gen-%/controller-gen:
	GOBIN="$(CURDIR)/$(@D)" go install sigs.k8s.io/controller-tools/cmd/controller-gen@$*

$(APIDIFF):
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff

bin/generators/client-gen:
	cd golden && GOBIN="$(CURDIR)/$(@D)" go install $(foreach name,applyconfiguration client lister informer,k8s.io/code-generator/cmd/$(name)-gen)

bin/servers/%/bin/kube-apiserver:
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/bin/servers/$*" --override-channels --channel conda-forge kubernetes-server=$* etcd

bin/helm3/bin/helm:
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/bin/helm3" --override-channels --channel conda-forge kubernetes-helm=3

bin/kubectl/bin/kubectl:
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/bin/kubectl" --override-channels --channel conda-forge kubernetes-client=1.34

bin/helm/bin/helm:
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/bin/helm" --override-channels --channel conda-forge kubernetes-helm

bin/openapi/node_modules/@asyncapi/modelina:
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/bin/openapi" --override-channels --channel conda-forge openapi-spec-validator pydantic
	npm install --silent --prefix bin/openapi openapi-typescript@7 typescript@5 @asyncapi/modelina@5
