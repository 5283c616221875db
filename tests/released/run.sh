#!/usr/bin/env bash
# Runs the first release's C client and plugins with today's library. WARPMEX_BACKEND names the back end.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
old=${WARPMEX_RELEASED:-$root/dist/released}
library=${WARPMEX_DIST:-$root/dist/warpmex}/lib
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -std=c99 -I"$old/include" "$old/tests/c/client.c" -o "$work/client" -L"$library" -Wl,-rpath,"$library" -lwarpmex
"$work/client" "$old/tests/data/heavy.cu"
tests=("$old/tests/octave/suite")
[ "$WARPMEX_BACKEND" = cpu ] || tests+=("$old/tests/octave/cuda")
WARPMEX_PLUGINS=$old "$root/tests/run.sh" "${tests[@]}"
