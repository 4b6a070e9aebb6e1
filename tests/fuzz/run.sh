#!/bin/sh
# Fuzzes one parser under ASan and UBSan. Needs clang. Further arguments go to libFuzzer.
# The program, the grown corpus and any failing input are kept in build-fuzz/, or in $FUZZ_BUILD.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
inputs=$root/tests/fuzz/inputs
if [ $# -lt 2 ] || [ ! -d "$inputs/$1" ]; then
    echo "Usage: $0 TARGET SECONDS, with one of: $(cd "$inputs" && echo *)" >&2
    exit 2
fi
target=$1 seconds=$2
shift 2
mkdir -p "${FUZZ_BUILD:=$root/build-fuzz}/corpus/$target"
build=$(cd "$FUZZ_BUILD" && pwd)
flock "$build" make -s -j2 -C "$build" -f "$root/tests/fuzz/fuzzer.mk" ROOT="$root"

# Each input becomes a file, so work in memory where that is possible.
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# A short valid file can describe a huge model. Its allocation fails here, as on a small machine.
LPMAP_FUZZ_TARGET=$target OPENBLAS_NUM_THREADS=1 \
    ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=32 \
    "$build/fuzzer" -max_total_time="$seconds" -max_len=2048 -timeout=20 -malloc_limit_mb=1000000 \
    -artifact_prefix="$build/$target-" -print_final_stats=1 "$@" \
    "$build/corpus/$target" "$inputs/$target"
