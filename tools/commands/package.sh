## package: make a tarball, and on Debian a .deb, in build/packages/
source tools/packages.sh
source tools/build.sh

# Open MPI's header goes into the build, so that the packaged program can join a cluster.
install_packages build mpi package
generators=TGZ
if type -P dpkg-shlibdeps >/dev/null; then generators+=";DEB"; fi

configure build/release -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=/usr
build build/release
rm -rf build/packages
cpack --config build/release/CPackConfig.cmake -G "$generators" -B build/packages
rm -rf build/packages/_CPack_Packages
