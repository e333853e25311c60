## test [--asan|--tsan|--clang] [CTEST OPTIONS]: install what is missing, build, and run the tests
source tools/packages.sh
source tools/build.sh

variant=plain
case ${1:-} in --asan | --tsan | --clang) variant=${1#--} && shift ;; esac

case $variant in
  asan | clang) install_packages build test clang ;;
  *) install_packages build test ;;
esac
build_variant "$variant"

launcher="env"
if [[ $variant = ?san ]]; then launcher=sanitized; fi

# With no options, ThreadSanitizer leaves out the long tests: see tests/CMakeLists.txt.
if [ "$variant" = tsan ] && [ $# = 0 ]; then set -- --label-exclude long; fi

cd "$(variant_folder "$variant")" || exit
"$launcher" ctest --output-on-failure --no-tests=error --parallel "$(core_count)" "$@"

# CTest shows nothing of a file that passed, though some of its cases may not have run.
grep -E '^skip  |^\[  SKIPPED \] [a-z]' Testing/Temporary/LastTest.log | sort -u || true
