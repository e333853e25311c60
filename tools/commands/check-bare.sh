## check-bare: in a minimal Debian made with debootstrap, try the .deb, ./dev start and ./dev test (slow; needs root)
source tools/packages.sh

type -P apt-get >/dev/null || { echo "This check needs Debian." >&2 && exit 1; }
install_packages git bare
./dev package program

read -r mirror release < <(debian_repositories | grep -v -- '-[a-z]*$')
scratch=$(mktemp -d "${TMPDIR:-/var/tmp}/throng-bare.XXXXXX")
trap 'as_root rm -rf --one-file-system "$scratch"' EXIT

# inside COMMAND runs it in a fresh copy of the minimal system. Its mounts end with it.
inside() {
  echo "== $1"
  as_root rm -rf --one-file-system "$scratch/copy"
  as_root cp -a "$scratch/minimal" "$scratch/copy"
  # shellcheck disable=SC2016 # the inner shell expands these
  as_root unshare --mount sh -ec '
    mount --rbind /dev "$1/dev" && mount --rbind /proc "$1/proc"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin bash -ec "cd /throng && $2"' - "$scratch/copy" "$1"
}

as_root debootstrap --variant=minbase "$release" "$scratch/minimal" "$mirror" >"$scratch/log" || { tail "$scratch/log" && exit 1; }
git archive --prefix=throng/ HEAD | as_root tar -x -C "$scratch/minimal"
as_root cp build/packages/*.deb "$scratch/minimal/throng.deb"

inside 'apt-get update -qq && apt-get install -qq --no-install-recommends /throng.deb >/dev/null && throng run ants --png /ants.png'
inside './dev start && test -s build/start.png'
inside './dev test'
echo "All three work in a minimal Debian."
