#!/usr/bin/env bash
# Runs a test program. cmocka 1.1.5 prints a skipped test as "not ok", which Automake would fail.
set -o pipefail
"$@" | sed 's/^not ok \(.*# SKIP\)/ok \1/'
