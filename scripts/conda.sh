#!/bin/sh
# conda.sh FOLDER PACKAGE...: installs packages from conda-forge into a folder, with no root.
set -eu
deps=$(cd "$(dirname "$0")/.." && pwd)/.deps
mkdir -p "$deps" "$1"
folder=$(cd "$1" && pwd)
shift
# Parallel jobs take turns, since they share micromamba and its downloads.
exec 9< "$0"
flock 9
PATH=$PATH:$deps/micromamba/bin
if ! command -v micromamba >/dev/null; then
  echo "Fetching micromamba from conda-forge into .deps/micromamba."
  "$(dirname "$0")/pip.sh" --target "$deps/rattler" py-rattler==0.30.0
  PYTHONPATH=$deps/rattler python3 "$(dirname "$0")/fetch_micromamba.py" "$deps/micromamba"
fi
echo "Fetching $* from conda-forge into $folder."
mkdir -p "$folder/conda-meta"
micromamba install --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null
