#!/usr/bin/env bash
# run.sh SEED...: gives generated and damaged M sources to the host and to the compiler, and compares.
# The seeds run side by side, one process each. It fails if there is a finding, whose source it keeps.
#   FUZZ_SECONDS  how long each seed runs (60)      FUZZ_FIRST, FUZZ_LAST  the cases to run (all)
#   FUZZ_FOLDER   for logs and findings (dist/fuzz)  WARPMEX_DIST, OCTAVE   as for tests/run.sh
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
dist=$(realpath "${WARPMEX_DIST:-$here/../../dist/warpmex}")
folder=$(realpath -m "${FUZZ_FOLDER:-$here/../../dist/fuzz}")
: "${1:?give one seed or more}"
export WARPMEX_BACKEND=cpu OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 LC_ALL=C
seconds=${FUZZ_SECONDS:-60}
last=${FUZZ_LAST:-1000000000}
memory_kib=2000000
# A case is timed by the processor, so that a busy machine makes no findings. The clock catches a deadlock.
case_ticks=$((2 * $(getconf CLK_TCK)))
case_seconds=300
batch=5000

# Waits for a worker, and ends it if a case takes too long or the time is up.
watch() {
  local worker=$1 stat size seen=-1 ticks since_ticks since
  while read -ra stat 2>/dev/null <"/proc/$worker/stat"; do
    size=$(stat -c %s log)
    ticks=$((stat[13] + stat[14]))
    [ "$size" = "$seen" ] || { seen=$size since_ticks=$ticks since=$SECONDS; }
    ((SECONDS < seconds)) || { ending=unfinished; break; }
    ((ticks - since_ticks < case_ticks && SECONDS - since < case_seconds)) || { ending=hung; break; }
    sleep 0.5
  done
  [ "$ending" = crashed ] || kill -KILL "$worker"
  wait "$worker"
}

fuzz() {
  local seed=$1 next=${FUZZ_FIRST:-1} ending number step
  rm -rf "$folder/seed-$seed" && mkdir -p "$folder/seed-$seed" && cd "$folder/seed-$seed" && touch log
  ulimit -v $memory_kib -c 0
  while ((SECONDS < seconds && next <= last)); do
    "${OCTAVE:-octave-cli}" --quiet --norc --no-history --path "$dist" --path "$here" \
      --eval "crash_dumps_octave_core(false); fuzz_cases($seed, $next, min($next + $batch, $last))" </dev/null >/dev/null 2>errors &
    ending=crashed
    watch $! 2>/dev/null && ending=finished
    read -r number _ _ _ step < <(tail -n 1 log) || true
    if [ -n "$(tail -c 1 log)" ]; then
      case $ending,$step in
        unfinished,*) sed -i '$d' log ;;
        *,device) echo " FINDING $ending" >>log && cp source "finding-$number.txt" ;;
        *) echo " - host-$ending" >>log ;;
      esac
    elif [[ $ending = crashed || $ending = hung ]]; then
      echo "seed $seed: the fuzzer $ending between cases, after case $number" && cat errors && return 1
    fi
    next=$((number + 1))
  done
  times >cpu
  awk -v seed="$seed" -v wall=$SECONDS '
    FILENAME == "cpu" { split($0, t, /[ms ]+/); cpu += t[1] + t[3] + (t[2] + t[4]) / 60; next }
    { cases++; count[$6]++ }
    $6 == "FINDING" { print "seed " seed ", case " $0 }
    END { printf "seed %d: %.1f min, %.1f min of CPU, %d cases", seed, wall / 60, cpu, cases
          for (verdict in count) printf ", %d %s", count[verdict], verdict
          print ""; exit ("FINDING" in count) || !("both-accept" in count) }' cpu log
}

runs=()
for seed; do
  fuzz $((seed)) &
  runs+=($!)
done
status=0
for run in "${runs[@]}"; do wait "$run" || status=1; done
exit $status
