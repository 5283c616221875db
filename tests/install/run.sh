#!/usr/bin/env bash
# Installs the package for a new user who has no compiler, and runs the main job from another folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tarball=$(realpath "$1")
mkdir "$work/new user" "$work/bin"
for tool in cargo rustc cc gcc g++ make mkoctfile; do
  printf '#!/bin/sh\necho "%s was called" >&2; exit 1\n' $tool > "$work/bin/$tool"
  chmod +x "$work/bin/$tool"
done
cd "$work"
export XDG_DATA_HOME="$work/new user/data" XDG_CONFIG_HOME="$work/new user/config" PATH=$work/bin:$root/.deps/venv/bin:$PATH TARBALL=$tarball
unset OCTAVE_PATH WARPMEX_BACKEND
octave() { "${OCTAVE:-octave-cli}" --quiet --norc --no-history --eval "$1" 2>&1 | tee -a log; }

octave 'pkg("install", "-local", getenv("TARBALL"))'
octave 'pkg load warpmex; steering_demo(magic(40)); warpmex.selftest(); help warpmex.steermat'
octave 'pkg load warpmex; device = warpmex.device(); assert(device.Native)'
octave 'pkg load warpmex; G = warpArray(1:3); pkg unload warpmex; clear G; pkg load warpmex; disp(sum(warpArray(1:3)))'
octave 'pkg load warpmex; evalc("warpmex.fetch()"); f = warpmex.doctor(); assert(f(strcmp({f.Name}, "NVRTC")).Ok);
        assert(isfolder(fullfile(getenv("XDG_DATA_HOME"), "warpmex", "compiler", "nvidia")))'
octave 'pkg uninstall -local warpmex'
if grep -iE '^(warning|error):|was called' log; then exit 1; fi
echo "the package installs and runs"
