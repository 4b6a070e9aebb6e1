#!/bin/sh
# Uses an installed lpmap as a user would, from a folder outside the checkout.
# Arguments: the folder of the examples, of lpmap.pc, of the program, and the prefix.
set -eu
examples=$(cd "$1" && pwd)
export PKG_CONFIG_PATH="$2${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
program=$3/lpmap

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$examples"/*.c .

# shellcheck disable=SC2046 # the flags are meant to be split
${CC:-cc} -std=c11 -Wall -Werror triangle.c $(pkg-config --cflags --libs lpmap) -o triangle
[ "$(./triangle)" = "passed: LP 0, bound 0, energy 1, lp-optimal" ]

"$program" generate grid -o grid.LG
"$program" verify grid.LG

# shellcheck disable=SC2046
${CC:-cc} -std=c11 -Wall -Werror -shared -fPIC shares.c $(pkg-config --cflags --libs lpmap) \
    -o shares.so
"$program" verify grid.LG --plugin shares.so >report
grep '^shares  *passed' report

if command -v cmake >/dev/null && command -v "${CXX:-c++}" >/dev/null; then
    cmake -S "$examples" -B cmake -DCMAKE_PREFIX_PATH="$4"
    MAKEFLAGS='' cmake --build cmake
    ctest --test-dir cmake --output-on-failure --no-tests=error
else
    echo "SKIP: the CMake example needs cmake and a C++ compiler"
fi
