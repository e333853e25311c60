## package [program|site]: make a tarball, and on Debian a .deb and the site as a zip, in build/packages/
source tools/packages.sh
source tools/build.sh
source tools/web/site.sh

package_program() {
  local generators=TGZ
  # Open MPI's header goes into the build, so that the packaged program can join a cluster.
  install_packages build mpi package
  if type -P dpkg-shlibdeps >/dev/null; then generators+=";DEB"; fi
  configure build/release -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=/usr
  build build/release
  rm -f build/packages/*.{deb,tar.gz}
  cpack --config build/release/CPackConfig.cmake -G "$generators" -B build/packages
  rm -rf build/packages/_CPack_Packages
}

package_site() {
  build_site package
  zip_site build/packages/throng-site.zip
  echo "The site is also in build/packages/throng-site.zip."
}

case ${1:-} in
  program | site) "package_$1" ;;
  "")
    package_program
    if type -P apt-get >/dev/null; then package_site; else echo "The site is left out, because building it needs Debian."; fi
    ;;
  *) echo "./dev package takes program, site or nothing, not '$1'." >&2 && exit 2 ;;
esac
