# shellcheck shell=bash disable=SC2154
# What the host needs outside /opt/salon-mirror.

declare -A host_files=(
  [/etc/systemd/system/salon-mirror.service]=salon-mirror.service
  [/etc/systemd/system/salon-kiosk.service]=salon-kiosk.service
  [/etc/systemd/sleep.conf.d/salon-mirror.conf]=sleep.conf
  [/etc/sysusers.d/salon-mirror.conf]=sysusers.conf
  [/etc/udev/rules.d/70-salon-mirror.rules]=udev.rules
  [/etc/chromium/policies/managed/salon-mirror.json]=chromium-policy.json
  [/usr/local/bin/salon-mirror]=salon-mirror
)
if is_pi; then host_files[/etc/rpi/swap.conf.d/90-salon-mirror.conf]=rpi-swap.conf; fi

# Lays out under $stage every file that the host is to have. Takes the installer's answers.
stage_files() {
  local path
  stage=$work/stage
  mkdir --mode 700 "$stage"
  for path in "${!host_files[@]}"; do
    mkdir -p "$stage${path%/*}"
    cp "$release/systemd/${host_files[$path]}" "$stage$path"
  done
  chmod 755 "$stage/usr/local/bin/salon-mirror"
  if [[ -d $settings_folder ]]; then
    cp --recursive --dereference --preserve=mode "$settings_folder" "$stage$settings_folder"
  fi
  "$release/venv/bin/python" -I -m edge.appliance.prepare "$stage" "$release/systemd/grants" "$@"
}

# Elsewhere MemorySwapMax=0 is enough. The Pi's firmware switches off the controller that it needs.
keep_swap_off_disks() {
  is_pi || return 0
  if [[ -f $kernel_options ]] && ! grep -qw "$cgroup_option" "$kernel_options"; then
    note kernel-options "$cgroup_option"
    edit_kernel_options "1s/\r\?\$/ $cgroup_option&/"
  fi
  if systemctl is-enabled --quiet dphys-swapfile.service 2>/dev/null; then
    note disabled-units dphys-swapfile.service
    systemctl disable --quiet dphys-swapfile.service
  fi
}
