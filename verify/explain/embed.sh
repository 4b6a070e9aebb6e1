#!/bin/sh
# embed.sh NAME FILE...: prints a C array that holds the files, one after another, and a NUL.
set -eu
name=$1
shift
bytes=$(od -A n -v -t u1 "$@")
echo "const unsigned char ${name}[] = {"
echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
echo "0};"
