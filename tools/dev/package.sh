# ./dev package         libraries, a .deb, the single file, and the Unity and npm packages, in build/packages/
# shellcheck shell=bash disable=SC2034

need "${BUILD_PACKAGES[@]}" dpkg-dev file
version=$(sed -n 's/^#define WITS_VERSION "\(.*\)"/\1/p' include/wits/base.h)
out=$PWD/build/packages
stage=$PWD/build/stage # the libraries and the command, as installed under /usr
rm -rf "$out" "$stage"
mkdir -p "$out"

say "Libraries"
configure build -DCMAKE_BUILD_TYPE=Release -DWITS_ALSO_SHARED=ON -DCMAKE_INSTALL_LIBDIR=lib
compile build
build_page
cmake --install build --prefix "$stage/usr" --strip >/dev/null
tools/amalgamate "$out"

# Each of these has `version`, `stage` and `out`.
for maker in tools/package/*.sh; do
    say "$(sed -n '1s/^# //p' "$maker")"
    # shellcheck source=/dev/null
    (source "$maker")
done

say "In build/packages:"
ls "$out"
