# The npm package
# shellcheck shell=bash disable=SC2154

build_npm_package "$out"
