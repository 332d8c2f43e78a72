#!/usr/bin/env bash
# Checks the Godot add-on with Godot's own parser, warnings as errors, and the types of the example client.
set -euo pipefail
cd "$(dirname "$0")/../.."
/usr/bin/python3 -m mypy --strict --ignore-missing-imports --cache-dir build/mypy docs/examples/client.py

project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -r clients/godot/addons "$project"
# Discarded results are left alone: every connect() and erase() has one.
cat >"$project/project.godot" <<'END'
config_version=4
[debug]
gdscript/warnings/treat_warnings_as_errors=true
gdscript/warnings/exclude_addons=false
gdscript/warnings/return_value_discarded=false
END
# Loading the plugin loads every other script. Godot's exit status says nothing about those, so its output decides.
output=$(HOME=$project LANG=en_US.UTF-8 xvfb-run -a godot3 --path "$project" --audio-driver Dummy --check-only \
    --language en --script addons/atlasd/plugin.gd 2>&1) || output+=$'\nERROR: Godot failed'
if grep -A 1 ERROR <<<"$output"; then exit 1; fi

if grep -nE '^\s*(static )?func ' clients/godot/addons/atlasd/*.gd | grep -vE -- '->|func (_read|_run|finish)\('; then
    echo "These functions need a return type" >&2
    exit 1
fi
