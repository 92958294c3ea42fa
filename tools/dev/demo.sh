# ./dev demo            bakes the keep, plays the heist, and draws it in build/heist.png
# shellcheck shell=bash

build_command
say "Baking the keep"
build/wits bake scenes/heist.yaml -o build/keep.nav
say "The heist"
build/wits run scenes/heist.yaml --picture build/heist.png --save build/heist.wits "$@"
say "See build/heist.png. Change scenes/heist.yaml, and run: build/wits run scenes/heist.yaml"
echo "To play it in a browser: ./dev sandbox. For a page to keep: ./dev page && build/wits view scenes/heist.yaml -o heist.html" >&2
