#!/usr/bin/env bash
# Uses the Throng that is installed under PREFIX as a newcomer would, from an empty folder.
# usage: use.sh PREFIX
set -euo pipefail
prefix=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "Failed under $prefix: $BASH_COMMAND" >&2' ERR
cd "$folder"
PATH=$prefix/bin:$PATH
PKG_CONFIG_PATH=$(dirname "$(find "$prefix"/lib* -name throng.pc)")
export PKG_CONFIG_PATH

[ "$(type -P throng)" = "$prefix/bin/throng" ]
[[ $(throng run ants --steps 20 --png ants.png --json) = *'"steps": 20,'* ]]
[ -s ants.png ]
throng new fish >/dev/null
[[ $(throng run fish.lua --steps 20 --json) = *'"fish": "compiled"'* ]]

example=$prefix/share/doc/throng/examples/embed.c
flock=$(pkg-config --variable=scenes throng)/flock.lua
read -ra flags <<<"$(pkg-config --cflags --libs throng)"
cc "$example" "${flags[@]}" -o embed
[[ $(./embed "$flock") = *"400 birds" ]]

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(host C)
find_package(Throng REQUIRED)
add_executable(host $example)
target_link_libraries(host Throng::throng)
END
cmake -S . -B host -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build host >/dev/null
[ "$(host/host "$flock")" = "$(./embed "$flock")" ]

library=$(pkg-config --variable=libdir throng)/libthrong.so
[ "$(nm -D --defined-only "$library" | grep -cv ' throng_')" = 0 ]
[[ $(ldd "$library") != *SDL* ]]

for file in applications/throng.desktop icons/hicolor/scalable/apps/throng.svg zsh/site-functions/_throng \
  fish/vendor_completions.d/throng.fish doc/throng/{copyright,copyright-fonts,docs/tutorial.md}; do
  [ -s "$prefix/share/$file" ]
done
for page in "$prefix"/share/doc/throng/{README.md,docs/*.md}; do
  while read -r link; do [ -e "$(dirname "$page")/$link" ]; done < <(grep -oP '\]\(\K(?!http)[^)#]+' "$page")
done
for option in $(throng --help | awk '/^  --/ { print $1 }'); do
  grep -qF -- ".B ${option//-/\\-}" "$prefix/share/man/man1/throng.1"
done

# shellcheck source=packaging/completions/throng.bash
source "$prefix/share/bash-completion/completions/throng"
completions() {
  COMP_WORDS=(throng "$@") COMP_CWORD=$#
  _throng throng
  echo "${COMPREPLY[*]}"
}
[ "$(completions swe)" = sweep ]
[ "$(completions run floc)" = flock ]
[ "$(completions sweep flock --va)" = --vary ]
[ "$(completions run flock --va)" = "" ]

echo "The Throng under $prefix works."
