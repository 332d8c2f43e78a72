#!/usr/bin/env bash
# Checks the types of the script that draws the example.
set -euo pipefail
cd "$(dirname "$0")/../.."
/usr/bin/python3 -m mypy --strict --cache-dir build/mypy docs/examples/draw_garden.py
