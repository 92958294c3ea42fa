# ./dev formats         writes the samples of today's file format into tests/formats; never after its release
# shellcheck shell=bash

folder=tests/formats/$(sed -n 's/^#define WT_FORMAT_VERSION //p' src/base/archive.h)
need "${TEST_PACKAGES[@]}"
configure build -DCMAKE_BUILD_TYPE=Release -DWITS_TESTS=ON -DWITS_STRICT=ON
compile build formats_write
mkdir -p "$folder"
build/tests/formats_write "$folder"
