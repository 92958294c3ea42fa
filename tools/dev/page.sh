# ./dev page            build/sandbox.html alone: the page that `wits view` fills in
# shellcheck shell=bash

build_page
