#!/bin/sh
# need.sh COMMAND DEBIAN_PACKAGES [CONDA_PACKAGES]: installs packages unless the command succeeds.
# With no apt-get, or no right to use it, those from conda-forge go into .deps/tools.
set -eu
command=$1 debian=$2 conda=${3:-}
scripts=$(dirname "$0")
$command >/dev/null 2>&1 && exit 0
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
if command -v apt-get >/dev/null && $sudo true 2>/dev/null; then
  # Parallel jobs take turns, since only one apt-get can run.
  exec 7< "$0"
  flock 7
  $command >/dev/null 2>&1 && exit 0
  echo "'$command' failed. Installing with apt-get: $debian"
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $debian >/dev/null
elif [ "$conda" = octave ]; then
  "$scripts/octave.sh" 10.3 "$scripts/../.deps/tools/bin/octave-cli"
elif [ -n "$conda" ]; then
  "$scripts/conda.sh" "$scripts/../.deps/tools" $conda
else
  echo "'$command' failed. Install it (on Debian: $debian) and run make again." >&2
  exit 1
fi
