## check-install: build a clone of HEAD, delete it, and use what cmake --install, the tarball and the .deb gave
source tools/packages.sh

install_packages build mpi package git
use=$PWD/tests/install/use.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "file://$PWD" "$scratch/sources"
"$scratch/sources/dev" package program
cmake --install "$scratch/sources/build/release" --prefix "$scratch/installed" >/dev/null
mv "$scratch/sources/build/packages" "$scratch"
rm -rf "$scratch/sources"

bash "$use" "$scratch/installed"

mkdir "$scratch/unpacked"
tar -xf "$scratch"/packages/*.tar.gz -C "$scratch/unpacked" --strip-components=1
bash "$use" "$scratch/unpacked"

if ! type -P dpkg >/dev/null; then
  echo "This is not Debian, so there is no .deb to check."
elif dpkg --status throng >/dev/null 2>&1; then
  echo "The .deb is not checked, because that would replace the throng package that you have installed."
else
  trap 'as_root dpkg --purge throng >/dev/null; rm -rf "$scratch"' EXIT
  as_root dpkg --install "$scratch"/packages/*.deb >/dev/null
  bash "$use" /usr
fi
