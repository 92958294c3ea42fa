# ./dev web             the npm package, the sandbox and the JSON Schema, each built and tested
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

say "The schema, under a validator"
node tests/docs/schema.mjs build/wits
