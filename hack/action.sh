#!/usr/bin/env bash
# Runs kindsmith check with the inputs of action.yml.
set -euo pipefail

args=(check --format github "--strict=${INPUT_STRICT:-false}")
while read -r path; do
	if [ -n "$path" ]; then
		args+=("--crd=$path")
	fi
done <<<"${INPUT_CRD:-}"
if [ -n "${INPUT_KUBERNETES:-}" ]; then
	args+=("--kubernetes=$INPUT_KUBERNETES")
fi

against=${INPUT_AGAINST:-}
if [ -z "$against" ] && [ -n "${BASE_COMMIT:-}" ]; then
	against=$BASE_COMMIT
	# By default, actions/checkout fetches only the commit that is being checked.
	git cat-file -e "$against^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$against"
fi
if [ -n "$against" ] && [ "$against" != none ]; then
	args+=("--against=$against")
fi

if [ -n "${INPUT_SPEC:-}" ]; then
	args+=(-- "$INPUT_SPEC")
fi
exec kindsmith "${args[@]}"
