#!/usr/bin/env bash
# Compiles the Unity package with every warning as an error.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
"$(dirname "$0")/compile.sh" "$out"
