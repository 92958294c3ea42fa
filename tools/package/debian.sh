# The .deb, and the same files as an archive
# shellcheck shell=bash disable=SC2154

# Each command's own help, as a section of the manual page.
man_page() {
    local wits=$stage/usr/bin/wits name
    printf '.TH WITS 1 "" "wits %s"\n.SH NAME\nwits \\- navigation, senses and decisions for game characters\n' "$version"
    for name in "" $(basename -s .c cli/commands/*.c); do
        printf '.SH "%s"\n.nf\n' "${name:+wits }${name:-SYNOPSIS}"
        "$wits" ${name:+"$name"} --help | sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
        printf '.fi\n'
    done
    printf '.SH "SEE ALSO"\nThe manual is in /usr/share/doc/wits, and scenes to try are in /usr/share/wits/scenes.\n'
}

# dpkg-shlibdeps works only in a folder that looks like a source package.
needed_packages() {
    local folder=build/shlibs
    mkdir -p $folder/debian
    : >$folder/debian/control
    (cd $folder && dpkg-shlibdeps -O "$stage/usr/bin/wits" 2>/dev/null) | sed 's/^shlibs:Depends=//'
}

mkdir -p "$stage/usr/share/man/man1" "$stage/DEBIAN"
man_page | gzip -9n >"$stage/usr/share/man/man1/wits.1.gz"
cp LICENSE "$stage/usr/share/doc/wits/copyright"
tar -C "$stage" --owner=0 --group=0 --transform "s/^usr/wits-$version/" -czf "$out/wits-$version-linux-$(uname -m).tar.gz" usr

cat >"$stage/DEBIAN/control" <<CONTROL
Package: wits
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The wits authors
Section: devel
Priority: optional
Depends: $(needed_packages), fonts-dejavu-core
Description: navigation, senses and decisions for game characters
 A C library that bakes navmeshes, finds paths, moves crowds and runs
 characters, with its headers and the wits command.
CONTROL
echo "activate-noawait ldconfig" >"$stage/DEBIAN/triggers"
dpkg-deb --root-owner-group --build "$stage" "$out" >/dev/null
