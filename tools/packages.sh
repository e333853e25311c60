# Installs what a command needs: system packages from tools/packages.txt, and linters from conda-forge.

LUA_TOOLS=(stylua=2.5.2 lua-language-server=3.17.1)

# Homebrew keeps these two off the default paths.
if type -P brew >/dev/null; then
  PATH=$PATH:$(brew --prefix)/opt/lua@5.4/bin:$(brew --prefix)/opt/llvm/bin
  PKG_CONFIG_PATH=$(brew --prefix)/opt/lua@5.4/lib/pkgconfig:${PKG_CONFIG_PATH:-}
  export PKG_CONFIG_PATH
fi

# Prints the path of the first of these programs that is installed.
first_program() {
  local name
  for name in "$@"; do type -P "$name" && return; done
}

lua_program() {
  local name
  for name in lua5.4 lua54 lua; do
    if [[ $("$name" -v 2>/dev/null) = "Lua 5.4"* ]]; then type -P "$name" && return; fi
  done
  return 1
}

has_lua_library() {
  local name
  for name in lua5.4 lua-5.4 lua54 lua; do pkg-config --exists "$name >= 5.4" "$name < 5.5" && return; done
}

is_installed() {
  local names
  IFS=, read -ra names <<<"${1#*:}"
  case $1 in
    program:*) first_program "${names[@]}" ;;
    library:*) pkg-config --exists "${names[0]}" ;;
    file:*) [ -e "${names[0]}" ] ;;
    lua:program) lua_program ;;
    lua:library) has_lua_library ;;
    lua_module:*) "$(lua_program)" -l "${names[0]}" -e "" ;;
    python_module:*) /usr/bin/python3 -c "import ${names[0]}" ;;
    sanitizers:*) echo 'int main(void) { return 0; }' | "${names[0]}" -fsanitize=address -x c -o /dev/null - ;;
  esac >/dev/null 2>&1
}

# missing_packages MANAGER GROUP... Without a manager, it gives Debian's names.
missing_packages() {
  local group probe apt dnf pacman brew package
  while read -r group probe apt dnf pacman brew; do
    [[ " ${*:2} " = *" $group "* ]] || continue
    case $1 in
      dnf) package=$dnf ;;
      pacman) package=$pacman ;;
      brew) package=$brew ;;
      *) package=$apt ;;
    esac
    if [ "$package" != - ] && ! is_installed "$probe"; then echo "$package"; fi
  done <tools/packages.txt | sort -u
}

# Prints "MIRROR RELEASE" for each of Debian's own repositories that this system uses.
debian_repositories() {
  [ -n "$(apt-get indextargets 'Label: Debian')" ] || as_root apt-get update -qq >&2
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Identifier: Packages' 'Label: Debian' | sort -u
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# install_packages GROUP...
install_packages() {
  local manager packages
  manager=$(basename "$(first_program apt-get dnf pacman brew || echo none)")
  read -ra packages <<<"$(missing_packages "$manager" "$@" | xargs)"
  [ ${#packages[@]} != 0 ] || return 0
  if [ "$manager" = none ]; then
    echo "Found none of apt, dnf, pacman and brew. Install your system's packages for: ${packages[*]}" >&2
    return 1
  fi
  echo "Installing with $manager: ${packages[*]}"
  case $manager in
    apt-get)
      as_root apt-get update -qq || echo "Going on with the package lists already here." >&2
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
      ;;
    dnf) as_root dnf install -y "${packages[@]}" ;;
    pacman) as_root pacman -S --needed --noconfirm "${packages[@]}" ;;
    brew) brew install "${packages[@]}" ;;
  esac
}

# install_from_conda FOLDER PACKAGE=VERSION... puts them on PATH. Fixed versions give everyone the same verdict.
install_from_conda() {
  local folder=$PWD/.cache/$1 wanted=("${@:2}") conda
  PATH=$folder/bin:$PATH
  [ "$(cat "$folder/versions" 2>/dev/null)" != "${wanted[*]}" ] || return 0
  if ! conda=$(first_program micromamba mamba conda); then
    echo "Install micromamba, to get ${wanted[*]} from conda-forge. Then run this again." >&2
    return 1
  fi
  echo "Installing from conda-forge into .cache/$1: ${wanted[*]}"
  rm -rf "$folder"
  "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${wanted[@]}" || return
  echo "${wanted[*]}" >"$folder/versions"
}

install_lua_tools() { install_from_conda lua-tools "${LUA_TOOLS[@]}"; }
