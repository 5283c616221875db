#!/bin/sh
# Prints include/warpmex.h. cbindgen sees only the ABI's own files, or it would export every constant.
cd "$(dirname "$0")/.." || exit
source=$(mktemp --suffix .rs)
trap 'rm "$source"' EXIT
for file in abi/types front/c/system front/c/arrays front/c/call front/c/operations front/c/rotations front/c/kernels front/c/dlpack; do
  echo "mod $(basename $file) { $(cat src/$file.rs)
}"
done > "$source"
cbindgen --quiet --config cbindgen.toml "$source"
