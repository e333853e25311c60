## web [serve [PORT] | test [NAME...] | throng ...]: build the site in build/web; serve it, test it, or run a command in it
source tools/packages.sh
source tools/build.sh
source tools/web/site.sh

run_tests() {
  local name files=()
  for name in "$@"; do files+=("web/.out/tests/$name.test.js"); done
  [ $# != 0 ] || files=(web/.out/tests/*.test.js)
  configure build
  build build --target throng
  node --enable-source-maps --test --test-concurrency=1 --test-reporter=spec "${files[@]}"
}

case ${1:-} in
  "") build_site ;;
  serve)
    build_site
    exec node web/.out/tools/serve.js build/web "${@:2}"
    ;;
  throng)
    build_site browser >&2
    exec node web/.out/tools/throng.js build/web "${@:2}"
    ;;
  test)
    build_site build browser engines
    install_from_conda geckodriver geckodriver=0.37.1
    run_tests "${@:2}"
    ;;
  *) echo "./dev web takes serve, test, throng or nothing, not '$1'." >&2 && exit 2 ;;
esac
