# shellcheck shell=bash disable=SC2154
# Gets the packages, and builds this version in a folder of its own beside the running one.

missing_packages() {
  local package wanted=("${packages[@]}")
  if is_pi; then wanted+=("${pi_packages[@]}"); fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      echo "$package"
  done
}

install_packages() {
  local missing package plan apt=(apt-get -qq -o DPkg::Lock::Timeout=120)
  mapfile -t missing < <(missing_packages)
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  dpkg --configure --pending # An interrupted run may have left some half set up.
  if [[ -d $source_folder/debs ]]; then
    require_bundle_for_this_system
    mkdir -p "$work/lists/partial"
    ln -s "$source_folder/debs" "$work/debs" # A source's path may hold no space.
    echo "deb [trusted=yes] file:$work/debs ./" >"$work/bundle.list"
    apt+=(-o "Dir::Etc::SourceList=$work/bundle.list" -o Dir::Etc::SourceParts=-)
    apt+=(-o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    apt+=(-o APT::Sandbox::User=root)
  fi
  "${apt[@]}" update --error-on=any ||
    fail "Cannot reach Debian's packages. Check the network, or install from a bundle."
  apt+=(install --yes --fix-broken --no-remove --no-install-recommends "${missing[@]}")
  plan=$("${apt[@]}" --simulate) || fail "apt cannot install ${missing[*]}."
  # An upgrade has the old version in brackets after the name.
  while read -r package; do
    note packages "$package"
  done < <(awk '$1 == "Inst" && $3 !~ /^\[/ { print $2 }' <<<"$plan")
  "${apt[@]}" >"$work/apt.log" 2>&1 || fail "apt failed: $(tail -n 15 "$work/apt.log")"
}

require_bundle_for_this_system() {
  local ours theirs
  ours=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)/$(dpkg --print-architecture)
  theirs=$(<"$source_folder/made-for")
  [[ $theirs == "$ours" ]] || fail "This bundle is for $theirs, and this machine is $ours."
}

# A new Debian release brings another Python, for which the old environment is of no use.
is_built() {
  [[ -f $1/built-with && $(<"$1/built-with") == "$(python_version)" ]]
}

python_version() {
  /usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])'
}

build_release() {
  is_built "$release" && return
  [[ $source_folder != "$release" ]] || fail "Python has changed. Install from a checkout or bundle."
  echo "Building ${release##*/}"
  local wheels=$source_folder/wheels
  if [[ -d $wheels ]]; then
    require_bundle_for_this_system
  else
    wheels=$work/wheels
    TMPDIR=$work fetch_wheels "$wheels" "$(dpkg --print-architecture)" "$(python_version)"
  fi
  rm -rf "$release"
  mkdir -p "$release/models"
  copy_kept_files "$release"
  install_wheels "$wheels" ||
    fail "Cannot install the Python packages. The bundle may be damaged, or the disk full."
  install_models
  sync --file-system "$release"
  python_version >"$release/built-with"
}

# picamera2, systemd and evdev come from apt. All else is the locked version, whatever apt has.
install_wheels() {
  local pip=(env "TMPDIR=$work" "$release/venv/bin/pip" "${pip_install[@]}")
  /usr/bin/python3 -m venv --system-site-packages "$release/venv" &&
    "${pip[@]}" --find-links "$1" --require-hashes --requirement "$1/requirements.txt" &&
    "${pip[@]}" "$1"/salon_mirror-*.whl
}

# Copies those at hand. The command checks them, and downloads any that are missing.
install_models() {
  local folder
  for folder in "$source_folder/models" "${SALON_MIRROR_MODELS:-}" "$home/current/models"; do
    if [[ -n $folder && $folder != "$release/models" ]] && compgen -G "$folder/*.tflite" >/dev/null; then
      install --mode 644 "$folder"/*.tflite "$release/models"
      break
    fi
  done
  SALON_MIRROR_MODELS=$release/models "$release/venv/bin/salon-mirror" models >/dev/null ||
    fail "This version cannot start, or cannot get its models."
}

remove_old_releases() {
  local folder
  for folder in "$home"/releases/*; do
    [[ $folder -ef $home/current || $folder -ef $home/previous ]] || rm -rf "$folder"
  done
}
