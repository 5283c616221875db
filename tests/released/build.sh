#!/usr/bin/env bash
# build.sh TARGET FOLDER: unpacks the first release's programs into the folder, and builds its plugins there.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1" "$2"
target=$(realpath "$1")
cd "$2"
tar -xzf "$here/7c20cb1.tar.gz"
for crate in examples/plugin tests/plugin; do cargo build --manifest-path $crate/Cargo.toml --target-dir "$target"; done
for name in blend probe; do cp "$target/debug/lib$name.so" $name.mex; done

# Their source must also compile against today's crate.
ln -sfn "$here/../.." today
for crate in examples/plugin tests/plugin; do
  cp -R $crate/. $crate-today
  sed -i 's|path = "../.."|path = "../../today"|' $crate-today/Cargo.toml
  cargo rustc --profile check --manifest-path $crate-today/Cargo.toml --target-dir "$target" -- --allow deprecated
done
rm today
