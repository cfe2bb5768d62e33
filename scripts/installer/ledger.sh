# shellcheck shell=bash disable=SC2034
# What install and uninstall share: the places, and the ledger of changes made to the host.

home=/opt/salon-mirror
ledger=$home/ledger
settings_folder=/etc/salon-mirror
state_folder=/var/lib/salon-mirror
runtime_folder=/run/salon-mirror
units=(salon-mirror.service salon-kiosk.service)
users=(salon-kiosk salon-mirror)
kernel_options=/boot/firmware/cmdline.txt
cgroup_option=cgroup_enable=memory
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

take_charge() {
  ((EUID == 0)) || fail "Run this with sudo."
  [[ -d /run/systemd/system ]] || fail "This machine was not booted with systemd."
  exec {lock}>/run/salon-mirror-install.lock
  flock --nonblock "$lock" || fail "Another install or uninstall is running."
  mkdir -p "$ledger" || fail "Cannot write to $home."
}

# note KIND ENTRY: called before the change, so that an interruption loses no entry.
note() {
  noted "$1" | grep -qxF -- "$2" || echo "$2" >>"$ledger/$1"
}

noted() {
  if [[ -f $ledger/$1 ]]; then cat "$ledger/$1"; fi
}

# The file is never half written: without it a Pi does not boot.
edit_kernel_options() {
  sed "$1" "$kernel_options" >"$kernel_options.new"
  sync "$kernel_options.new"
  mv "$kernel_options.new" "$kernel_options"
}

give_swap_back() {
  local option unit
  for option in $(noted kernel-options); do edit_kernel_options "s/ $option\b//"; done
  for unit in $(noted disabled-units); do systemctl enable --quiet "$unit"; done
}

reload_host() {
  systemctl daemon-reload
  if [[ -S /run/udev/control ]]; then
    udevadm control --reload
    udevadm trigger --settle --subsystem-match={gpio,dma_heap,input}
  fi
}

stop_and_disable_units() {
  local unit
  for unit in "${units[@]}"; do
    if [[ -f /etc/systemd/system/$unit ]]; then systemctl disable --quiet --now "$unit"; fi
  done
}
