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

launcher=(env)
# Older sanitizer runtimes crash under the wide address randomisation of newer kernels.
if [[ $variant = ?san ]] && setarch -R true 2>/dev/null; then launcher=(setarch -R); fi

cd "$(variant_folder "$variant")" || exit
exec "${launcher[@]}" ctest --output-on-failure --no-tests=error --parallel "$(core_count)" "$@"
