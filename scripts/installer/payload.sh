# shellcheck shell=bash disable=SC2034,SC2154
# What a mirror is made of, and how it is fetched. The installer and scripts/bundle share this.

packages=(
  python3 python3-venv python3-systemd python3-evdev libseccomp2 ca-certificates udev passwd
  cage seatd wlr-randr chromium libgl1-mesa-dri libegl1 libgles2 fonts-inter fonts-noto-core
)
pi_packages=(python3-picamera2)
# What an installed version keeps beside its Python environment, so that it can install again.
kept_files=(scripts systemd docs hardware settings.example.toml)
# LiteRT asks for backports-strenum, which declares itself for Python 3.10 and older.
pip_install=(
  --isolated install --quiet --no-cache-dir --no-index --no-deps --ignore-installed
  --ignore-requires-python --root-user-action ignore
)

# The version, and a digest that tells two builds of one version apart.
release_name() {
  if [[ -f $source_folder/release-name ]]; then
    cat "$source_folder/release-name"
    return
  fi
  local version digest
  version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$source_folder/pyproject.toml")
  digest=$(
    cd "$source_folder" &&
      find edge pyproject.toml uv.lock "${kept_files[@]}" -type f ! -name '*.pyc' -print0 |
      sort -z | xargs -0 sha256sum | sha256sum
  )
  echo "$version-${digest:0:8}"
}

# copy_kept_files FOLDER
copy_kept_files() {
  (cd "$source_folder" && tar --create "${kept_files[@]}") |
    tar --extract --no-same-owner --no-same-permissions --directory "$1"
  chmod +x "$1"/scripts/{install,uninstall} "$1/systemd/kiosk-browser" # FAT keeps no modes.
  release_name >"$1/release-name"
}

# fetch_wheels FOLDER ARCHITECTURE PYTHON_VERSION: our wheel, and those that uv.lock names.
fetch_wheels() {
  local wheels=$1 machine=x86_64 tools=$work/tools glibc platforms=() uv_version
  [[ $2 == arm64 ]] && machine=aarch64
  for glibc in 2014 _2_{17..36}; do platforms+=(--platform "manylinux${glibc}_$machine"); done
  uv_version=$(sed -n 's/^uv_version=//p' "$source_folder/scripts/environment.sh")
  local uv=("$tools/bin/uv" --quiet --no-cache --no-python-downloads)
  local pip=("$tools/bin/pip" --quiet --quiet --no-cache-dir --disable-pip-version-check --retries 2)

  mkdir -p "$wheels"
  python3 -m venv "$tools" || fail "Python lacks venv: apt install python3-venv"
  {
    "${pip[@]}" install "uv==$uv_version" &&
      "${uv[@]}" export --project "$source_folder" --frozen --no-default-groups --no-emit-project \
        --no-header --output-file "$wheels/requirements.txt" >/dev/null &&
      # pip would read the lock's markers for this machine's Python, not for the mirror's.
      "${uv[@]}" pip compile "$wheels/requirements.txt" --no-deps --python-version "$3" \
        --python-platform "$machine-manylinux_2_36" --output-file "$work/pins.txt" >/dev/null &&
      "${pip[@]}" download --requirement "$work/pins.txt" --no-deps --only-binary :all: \
        --ignore-requires-python --python-version "$3" "${platforms[@]}" --dest "$wheels" &&
      "${uv[@]}" build --wheel "$source_folder" --out-dir "$wheels"
  } || fail "Cannot fetch the Python packages. Check the network, or install from a bundle."
}
