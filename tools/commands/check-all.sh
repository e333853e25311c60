## check-all [--quick]: run lint and every kind of test; with --quick, as CI does, only the slow checks that a change can affect
source tools/changes.sh
source tools/stages.sh

# What decides whether a build for Arm, or a package, still works.
BUILD_INPUTS=(CMakeLists.txt cmake tools/build.sh tools/packages.sh tools/packages.txt)
ARM_INPUTS=("${BUILD_INPUTS[@]}" engine/{base,sim,rules,script} tools/commands/check-arm.sh tests/e2e/determinism_test.lua)
PACKAGE_INPUTS=("${BUILD_INPUTS[@]}" packaging engine/{include,library} examples tests/install tools/commands/{package,check-install}.sh)

case ${1:-} in
  "") export THRONG_BASE="" && asan_tests=() && tsan_tests=() ;;
  --quick) asan_tests=(--label-exclude long) && tsan_tests=(--label-regex threads) ;;
  *) echo "./dev check-all takes --quick or nothing, not '$1'." >&2 && exit 2 ;;
esac

# stage_if_changed NAME COMMAND PATHSPEC...
stage_if_changed() {
  if has_changed "${@:3}"; then stage "$1" ./dev "$2"; else note_stage "$1" "skipped: its inputs have not changed"; fi
}

stage "lint, with both builds" ./dev lint format lua types shell python workflows web warnings
stage "tests" ./dev test
stage "golden hashes from clang" ./dev test --clang -R determinism
stage "browser" ./dev web test
stage "ASan and UBSan" ./dev test --asan "${asan_tests[@]}"
stage "TSan" ./dev test --tsan "${tsan_tests[@]}"
stage "clang-tidy" ./dev lint tidy
stage_if_changed "packages" check-install "${PACKAGE_INPUTS[@]}"
stage_if_changed "Arm" check-arm "${ARM_INPUTS[@]}"
end_stages
