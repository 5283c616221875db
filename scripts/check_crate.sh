#!/bin/sh
# check_crate.sh TARGET VERSION: checks that the published crate has all that it needs.
# `cargo package` would build every dependency once more; this reuses what clippy has checked.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --locked --allow-dirty --no-verify
tar -xzf "$1/package/warpmex-$2.crate" -C "$work"
cargo check --locked --manifest-path "$work/warpmex-$2/Cargo.toml" --target-dir "$1"
