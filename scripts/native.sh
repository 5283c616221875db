#!/bin/sh
# native.sh HEADERS LAYOUT: builds Octave's native value against one Octave's headers, and puts it into a layout.
set -eu
headers=$1
defined() { sed -n "s/^#define $1 \"\(.*\)\"/\1/p" "$headers/octave/version.h"; }
version=$(defined OCTAVE_VERSION)
built=${CARGO_TARGET_DIR:-target}/native/$version.oct
if [ ! -e "$built" ] || [ -n "$(find mex/native mex/shim.h "$0" -type f -newer "$built")" ]; then
  echo "Building the native value for Octave $version."
  mkdir -p "$(dirname "$built")"
  "${CXX:-g++}" -std=gnu++17 -O2 -Wall -Wextra -shared -fPIC -fno-semantic-interposition -s -Wl,-z,nodelete \
    -Imex -isystem "$headers" -isystem "$headers/octave" -o "$built.$$" mex/native/warp_native__.cc -ldl
  mv "$built.$$" "$built"
fi
# Outside private/, `pkg install` would load every build, and fail on the first foreign one.
folder=$2/@warpArray/private/native/$(defined OCTAVE_API_VERSION)
mkdir -p "$folder"
cp "$built" "$folder/part.$$"
mv "$folder/part.$$" "$folder/warp_native__.oct"
sed -n "/^$version /p" mex/native/tested.txt > "$folder/tested.txt"
