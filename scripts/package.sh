#!/bin/sh
# package.sh LAYOUT VERSION TARBALL HEADERS...: wraps a built layout for Octave's `pkg install`,
# with a native value for each folder of headers too.
set -eu
layout=$1 version=$2 tarball=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/warpmex"
cp -R "$layout" "$work/warpmex/inst"
for headers in "$@"; do scripts/native.sh "$headers" "$work/warpmex/inst"; done
# NVIDIA's libraries are not ours to pass on; warpmex.fetch gets them.
rm -f "$work/warpmex/inst/nvidia"
cp examples/steering_demo.m examples/orientation_map.m examples/read_grey.m "$work/warpmex/inst"
cp LICENSE "$work/warpmex/COPYING"
sed "s/@VERSION@/$version/; s/@DATE@/$(date +%F)/" package/DESCRIPTION > "$work/warpmex/DESCRIPTION"
tar -czf "$tarball" -C "$work" --owner=0 --group=0 warpmex
