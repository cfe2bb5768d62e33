# shellcheck shell=bash disable=SC2154
# Reasons to stop before anything has changed.

require_supported_system() {
  local system architecture
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "${ID:-unknown} ${VERSION_ID:-}")
  case $system in
    "debian 12" | "debian 13" | "raspbian 12" | "raspbian 13") ;;
    *) fail "This is $system. Salon Mirror needs Debian or Raspberry Pi OS, version 12 or 13." ;;
  esac
  # Not uname: the 32-bit Raspberry Pi OS runs on a 64-bit kernel.
  architecture=$(dpkg --print-architecture)
  case $architecture in
    amd64 | arm64) ;;
    armhf | armel) fail "This is a 32-bit Arm system. Install the 64-bit Raspberry Pi OS Lite." ;;
    *) fail "This is a system for $architecture. Salon Mirror needs amd64 or arm64." ;;
  esac
}

require_room() {
  local megabytes=20 folder=$home
  is_built "$release" || ((megabytes += 1100))
  if [[ -n $(missing_packages) ]]; then
    ((megabytes += 1600))
    require_megabytes /usr 1600
  fi
  [[ -d $folder ]] || folder=${home%/*}
  require_megabytes "$folder" "$megabytes"
  require_megabytes /etc 20
}

require_megabytes() {
  local free
  free=$(df --output=avail --block-size=1M "$1" | tail -n 1)
  ((free >= $2)) || fail "The disk is too full: $1 has $((free)) MB free, and needs $2 MB."
}

is_pi() {
  grep -qs 'Raspberry Pi' /proc/device-tree/model
}
