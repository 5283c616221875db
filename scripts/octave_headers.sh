#!/bin/sh
# Prints the folder of the headers of $OCTAVE, and fails if it has none.
set -eu
folder=$("${OCTAVE:-octave-cli}" --quiet --norc --no-history --eval 'disp(__octave_config_info__("octincludedir"))' 2>/dev/null)
[ -e "$folder/oct.h" ] && dirname "$folder"
