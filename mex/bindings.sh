#!/bin/sh
# Prints src/gateway/shim.rs. It is committed, so that building needs no libclang.
exec bindgen "$(dirname "$0")/shim.h" --allowlist-type 'wm_.*' --no-layout-tests --no-doc-comments \
  --no-prepend-enum-name --use-core --rust-target 1.82 --rust-edition 2021 \
  --raw-line '#![allow(non_camel_case_types)]'
