# ./dev web             the npm package and the sandbox, each built and tested
# shellcheck shell=bash

say "The npm package"
rm -f build/web/*.tgz
build_npm_package "$PWD/build/web"
bindings/js/test/check build/web/wits-*.tgz

say "The sandbox"
need chromium fonts-dejavu-core
build_command
build_page
node --test-reporter=spec sandbox/test/main.mjs
