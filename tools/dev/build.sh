# ./dev build           the optimised libraries, build/wits and build/examples/
# shellcheck shell=bash

need "${BUILD_PACKAGES[@]}"
configure build -DCMAKE_BUILD_TYPE=Release
compile build
