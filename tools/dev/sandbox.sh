# ./dev sandbox [SCENE] the heist, or another scene, to play in a browser; served to this machine alone
# shellcheck shell=bash

say "Building the sandbox"
build_command
build_page
mkdir -p build/web/site
build/wits view "${1:-scenes/heist.yaml}" -o build/web/site/index.html >/dev/null
exec node_modules/.bin/vite preview --config sandbox/vite.config.mjs --outDir "$PWD/build/web/site" \
    --host 127.0.0.1 --port "${PORT:-4173}"
