#!/usr/bin/env bash
# Prints src/abi/shim.rs. It is committed, so that building needs no libclang.
set -o pipefail
bindgen "$(dirname "$0")/shim.h" --allowlist-type 'wm_.*' --no-layout-tests --no-doc-comments \
  --no-prepend-enum-name --size_t-is-usize --disable-header-comment | rustfmt --edition 2024
