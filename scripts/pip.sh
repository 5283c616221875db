#!/bin/sh
# pip.sh ARGUMENT...: `pip install` in the checkout's own Python environment, which it makes first.
set -eu
scripts=$(dirname "$0")
venv=$scripts/../.deps/venv
exec 8< "$0"
flock 8
if [ ! -x "$venv/bin/pip" ]; then
  "$scripts/need.sh" "python3 -m ensurepip --version" python3-venv
  python3 -m venv "$venv"
fi
"$venv/bin/python" -m pip install --quiet --upgrade "$@"
