#!/bin/sh
# Uses an installed lpmap as a user would, from a folder outside the checkout.
# Arguments: the folder of the examples, of lpmap.pc, and of the program.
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
