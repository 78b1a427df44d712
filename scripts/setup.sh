# shellcheck shell=bash
# Installs what is missing. Sourced by the other scripts.

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s\n' "$*" >&2
  exit 3
}

has() {
  command -v "$1" >/dev/null
}

# Runs a command as root. The proxy settings are kept, since it may need them to reach a mirror.
as_root() {
  if [[ $EUID -eq 0 ]]; then
    "$@"
  elif has sudo; then
    sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"
  else
    die "This needs root, and there is no sudo. Run it as root and try again: $*"
  fi
}

has_jdk() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>/dev/null) &&
    [[ $version =~ javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17))
}

is_installed() {
  case $1 in
    jdk) has_jdk ;;
    /*) [[ -e $1 ]] ;;
    *) has "$1" ;;
  esac
}

# Each argument is a row: NEED APT-PACKAGES DNF-PACKAGES. NEED is a program, a file or "jdk".
# Packages are joined by commas, and "-" says that there is none.
install_missing() {
  local row need apt dnf names more packages=()
  for row in "$@"; do
    read -r need apt dnf <<<"$row"
    if has apt-get; then names=$apt; else names=$dnf; fi
    if is_installed "$need"; then
      continue
    elif [[ $names == - ]]; then
      say "$need is missing, and this system has no package of it"
    else
      IFS=, read -ra more <<<"$names"
      packages+=("${more[@]}")
    fi
  done
  if ((${#packages[@]} > 0)); then
    install_packages "${packages[@]}"
  fi
}

install_packages() {
  say "Installing $*"
  if has apt-get; then
    # One dead third-party source fails the update, yet leaves the lists that we need.
    as_root apt-get update -qq >&2 || say "Continuing with the package lists that were downloaded"
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >&2
  elif has dnf; then
    as_root dnf install -q -y "$@" >&2
  else
    die "Neither apt-get nor dnf is here. Install the equivalents of these, and try again: $*"
  fi
}

# Arguments: DIRECTORY, then rows of NEED PACKAGES. The directory's programs go last on PATH.
install_from_conda() {
  local directory=$1 row need names more verb=create packages=()
  shift
  PATH=$PATH:$directory/bin
  for row in "$@"; do
    read -r need names <<<"$row"
    IFS=, read -ra more <<<"$names"
    has "$need" || compgen -G "$directory/$need" >/dev/null || packages+=("${more[@]}")
  done
  if ((${#packages[@]} == 0)); then
    return
  elif ! has micromamba; then
    say "Without micromamba these cannot be installed, and their tests cannot run: ${packages[*]}"
    return
  fi
  [[ ! -d $directory/conda-meta ]] || verb=install
  say "Installing ${packages[*]} from conda-forge into $directory"
  micromamba "$verb" -q -y -p "$directory" --override-channels -c conda-forge "${packages[@]}" >&2
}

# Installs a JDK and Maven. Some systems default to an older Java, so ask for 17 where it exists.
install_java() {
  local jdk=default-jdk-headless home
  has_jdk && has mvn && return
  if has apt-get && grep -qE 'VERSION_CODENAME=(jammy|focal|bullseye)' /etc/os-release; then
    jdk=openjdk-17-jdk-headless
  fi
  install_missing "jdk $jdk java-17-openjdk-devel" 'mvn maven maven'
  has_jdk && return
  for home in /usr/lib/jvm/*; do
    export JAVA_HOME=$home
    if has_jdk; then
      say "The default Java is too old. For later runs: export JAVA_HOME=$home"
      return
    fi
  done
  die "Ingot needs a JDK, 17 or later. Install one, and set JAVA_HOME to it."
}

# Daemons live in sbin, which is not on an ordinary user's PATH.
PATH=$PATH:/usr/sbin:/sbin

# shellcheck disable=SC2034 # The scripts that source this use the lists.
{
  bootstrap=(
    'mmdebstrap  mmdebstrap  mmdebstrap'
    '/usr/share/keyrings/debian-archive-keyring.gpg  debian-archive-keyring  debian-keyring'
  )
  # runc is for nested CI runners, where crun refuses. The last three are for rootless use.
  podman=(
    'podman          podman,ca-certificates  podman'
    'runc            runc                    runc'
    'newuidmap       uidmap                  shadow-utils'
    'slirp4netns     slirp4netns             slirp4netns'
    'fuse-overlayfs  fuse-overlayfs          fuse-overlayfs'
  )
}
