# ./dev build           the optimised libraries, build/wits with its sandbox page, and build/examples/
# shellcheck shell=bash

need "${BUILD_PACKAGES[@]}"
configure build -DCMAKE_BUILD_TYPE=Release
compile build
say "The page of wits view"
# The libraries and the command are whole without it.
./dev page || echo "It could not be built. All but wits view works." >&2
