# ./dev lint            formatting, clang-tidy, ShellCheck and the layering
# shellcheck shell=bash

need "${BENCH_PACKAGES[@]}" git clang-format clang-tidy shellcheck libsdl2-dev

say "Layers"
tools/check-layers
tools/check-single-file

say "clang-format"
sources '*.c' '*.h' '*.cpp' '*.inl' | xargs clang-format --dry-run --Werror

say "ShellCheck"
sources | xargs grep -lIE '^(#!/usr/bin/env bash|# shellcheck shell=bash)' | xargs shellcheck --external-sources

say "clang-tidy"
configure build/lint -DWITS_TESTS=ON -DWITS_BENCHMARKS=ON
sources '*.c' '*.cpp' | xargs -P "$JOBS" -n 4 clang-tidy --quiet -p build/lint 2>&1 |
    { grep -v 'warnings\? generated' || true; }
