#!/bin/sh
# octave.sh VERSION LAUNCHER: fetches that Octave from conda-forge into .deps, and writes a script that runs it.
set -eu
home=$(cd "$(dirname "$0")/.." && pwd)/.deps/octave-$1
[ -x "$home/bin/octave-cli" ] || "$(dirname "$0")/conda.sh" "$home" "octave=$1"
mkdir -p "$(dirname "$2")"
cat > "$2" <<LAUNCHER
#!/bin/sh
OCTAVE_HOME=\$(cd "\$(dirname "\$0")/$(realpath --relative-to="$(dirname "$2")" "$home")" && pwd)
export OCTAVE_HOME
exec "\$OCTAVE_HOME/bin/octave-cli" "\$@"
LAUNCHER
chmod +x "$2"
