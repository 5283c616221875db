#!/bin/sh
# link_nvidia.sh LAYOUT: lets a layout in dist find the NVRTC that `make` has fetched, if it has.
[ ! -d .deps/nvrtc12 ] || ln -sfn ../../.deps/nvrtc12/nvidia "$1/nvidia"
