#!/bin/sh
# Migrates a copy of a published module to kindsmith, checks the result, and sums up the diff. `make migrate` runs it.
# usage: migrate.sh path@version DIR [PACKAGE...]
# It needs kindsmith, apidiff and controller-gen on the PATH.
set -eu
module=$1 dir=$2
shift 2
# A published module lacks the other modules of its workspace, and its vendor directory.
export GOWORK=off GOFLAGS=-mod=mod

step() { printf '\n== %s\n' "$*"; }
milliseconds() {
	start=$(date +%s%N)
	"$@" >/dev/null 2>&1 || true
	echo $((($(date +%s%N) - start) / 1000000))
}

source=$(cd / && go mod download "$module" && go list -m -f '{{.Dir}}' "$module")
rm -rf "$dir"
mkdir -p "$dir"
cp -R "$source" "$dir/module"
chmod -R u+w "$dir"
cd "$dir/module"
if [ $# -eq 0 ]; then
	for top in api* pkg/api*; do
		if [ -d "$top" ] && grep -rqs '+groupName=' "$top"; then set -- "$@" "./$top/..."; fi
	done
	# A module without such a directory is taken to be all API.
	[ $# -gt 0 ] || set -- ./...
fi

step "before: $*"
go mod tidy -e 2>/dev/null
git init --quiet
git add --all
git -c user.name=migrate -c user.email=migrate@example.com commit --quiet --allow-empty --message before
for package in $(go list "$@"); do apidiff -w "../$(echo "$package" | tr / _).api" "$package"; done
paths=$(echo "$@" | tr ' ' ';')
milliseconds controller-gen object crd:allowDangerousTypes=true "paths=$paths" output:dir=../theirs >/dev/null
theirs=$(milliseconds controller-gen object crd:allowDangerousTypes=true "paths=$paths" output:dir=../theirs)
packages=$(go list "$@")

step import
kindsmith import go "$@" >../migrate.sh
grep '^#  ' ../migrate.sh || true
sh -e ../migrate.sh
go mod tidy -e 2>/dev/null

step build and test
# This compiles every package and links none, since a published module may have a main package that does not link.
go list -export ./... >/dev/null
go test "$@" | grep -v 'no test files'

step apidiff
for package in $packages; do apidiff -incompatible "../$(echo "$package" | tr / _).api" "$package"; done

step check
kindsmith check --strict
kindsmith lint --strict
ours=$(milliseconds kindsmith generate)

step summary
git add --all
git diff --cached --no-renames --shortstat
echo "CRDs: $(git diff --cached --shortstat -- '*.yaml' '*.yml' ':!kindsmith*')"
lines() { grep -cv '^[[:space:]]*$' || true; }
spec=$(git diff --cached --name-only -- 'kindsmith*' | xargs cat | lines)
go=$(git diff --cached --no-renames --name-only --diff-filter=DM -- '*.go' ':!*generated*' |
	while read -r file; do git show "HEAD:$file"; done | lines)
echo "spec: $spec lines, $((100 * spec / go))% of the $go in the Go files that it changes"
echo "generate: $ours ms; controller-gen: $theirs ms"
