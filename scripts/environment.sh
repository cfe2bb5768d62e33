# shellcheck shell=bash
# Sourced by the other scripts: sets up .venv from uv.lock, with nothing but Python 3.11+.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
uv_version=0.14.0

if [[ -d $root/../shared/models ]]; then
  shared=$(cd "$root/../shared" && pwd)
  export SALON_MIRROR_MODELS=${SALON_MIRROR_MODELS:-$shared/models}
  export SALON_MIRROR_TEST_DATA=${SALON_MIRROR_TEST_DATA:-$shared}
fi
export PATH=$root/.venv/bin:$PATH

fail() {
  echo "$1" >&2
  exit 1
}

find_python() {
  local name
  for name in python3 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
      "$name" -c 'import sys; print(sys._base_executable)'
      return
    fi
  done
  fail "Salon Mirror needs Python 3.11, 3.12 or 3.13."
}

# Takes the dependency groups to install, as arguments of `uv sync`.
set_up() {
  local python uv=$root/.tools/bin/uv
  python=$(find_python)
  if [[ ! -x $uv ]]; then
    echo "Setting up. This takes a minute the first time." >&2
    "$python" -m venv "$root/.tools" || fail "Python lacks venv. On Debian: apt install python3-venv"
    "$root/.tools/bin/pip" install --quiet --disable-pip-version-check "uv==$uv_version"
  fi
  # On a Pi, picamera2 comes from apt.
  if [[ ! -x $root/.venv/bin/python ]]; then
    local share=()
    if "$python" -c 'import picamera2' 2>/dev/null; then share=(--system-site-packages); fi
    "$uv" venv --quiet --python "$python" "${share[@]}" "$root/.venv"
  fi
  env -u VIRTUAL_ENV "$uv" sync --quiet --project "$root" --frozen --inexact --compile-bytecode "$@"
  python -m compileall -q "$root/edge"
}

# Takes pairs of a test and the Debian package that makes it pass.
need() {
  local missing=() as_root=()
  while (($#)); do
    eval "$1" >/dev/null 2>&1 || missing+=("$2")
    shift 2
  done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || fail "Install these packages, then run this again: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

set_up_for_tests() {
  set_up --group test
  need 'command -v chromium' chromium \
    'command -v strace' strace \
    'command -v zbarimg' zbar-tools \
    'find /usr/lib -name libfaketimeMT.so.1 | grep .' libfaketime \
    'command -v git' git \
    'command -v npm' npm \
    'fc-list Inter | grep .' fonts-inter \
    'fc-list "Noto Serif" | grep .' fonts-noto-core \
    '/sbin/ldconfig -p | grep libEGL.so.1' libegl1 \
    '/sbin/ldconfig -p | grep libGLESv2.so.2' libgles2
  [[ -d $root/node_modules ]] || npm ci --silent --prefix "$root"
  salon-mirror models >/dev/null
}
