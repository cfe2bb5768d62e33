# shellcheck shell=bash disable=SC2154
# Switches the host to the staged files and the new version, as a whole or not at all.
# While $undo exists the switch is unfinished: it lists each changed path, and keeps the old file.

undo=$home/undo
steady_seconds=5
patience_seconds=60

switch_to_release() {
  local path wanted=ready
  if [[ $(service_status) == "ready: on screen" ]]; then wanted="ready: on screen"; fi
  mkdir --mode 700 "$undo"
  touch "$undo/paths"

  while read -r path; do
    [[ -e $stage$path ]] || remove_file "$path"
  done < <(noted files)
  while read -r path; do
    [[ $path == "$settings_folder"/* ]] || note files "$path"
    put_file "$stage$path" "$path"
  done < <(find "$stage" -type f -printf '/%P\n')
  if [[ ! $home/current -ef $release ]]; then
    if [[ -L $home/current ]]; then put_file "$home/current" "$home/previous"; fi
    ln -s "$release" "$work/current"
    put_file "$work/current" "$home/current"
  fi

  systemd-sysusers /etc/sysusers.d/salon-mirror.conf 2>"$work/users.log" || fail "$(<"$work/users.log")"
  echo "Starting the mirror"
  if ! start_units || ! becomes_healthy "$wanted"; then
    fail "The mirror is not healthy ($(service_status | grep . || echo "it does not start"))."
  fi
  sync --file-system /etc "$home"
  rm "$undo/paths"
  rm -r "$undo"
}

put_file() {
  if [[ ! -L $1 ]] && cmp --silent "$1" "$2" && [[ $(stat -Lc %a "$1") == $(stat -Lc %a "$2") ]]; then
    return
  fi
  make_folder "${2%/*}"
  remember "$2"
  replace "$1" "$2"
}

remove_file() {
  [[ -e $1 ]] || return 0
  remember "$1"
  rm "$1"
}

make_folder() {
  [[ -d $1 ]] && return
  make_folder "${1%/*}"
  note folders "$1"
  mkdir "$1"
}

remember() {
  if [[ -e $1 ]]; then
    cp --archive --parents "$1" "$undo"
    sync "$undo$1"
  fi
  echo "$1" >>"$undo/paths"
  sync "$undo/paths"
}

replace() {
  local fresh=${2%/*}/.${2##*/}.new
  rm -f "$fresh"
  cp --archive "$1" "$fresh"
  sync "$fresh"
  mv --no-target-directory "$fresh" "$2"
}

start_units() {
  reload_host && systemctl enable --quiet "${units[@]}" && systemctl restart salon-mirror.service
}

service_status() {
  if systemctl is-active --quiet salon-mirror.service; then
    systemctl show --value --property StatusText salon-mirror.service
  fi
}

# Takes the start of the status to wait for. One run of the service must reach it, and last.
becomes_healthy() {
  local run second status
  run=$(systemctl show --value --property InvocationID salon-mirror.service)
  for ((second = 1; second <= patience_seconds; second++)); do
    sleep 1
    [[ $(systemctl show --value --property InvocationID salon-mirror.service) == "$run" ]] || break
    status=$(service_status)
    case $status in
      "$1"*) ((second < steady_seconds)) || return 0 ;;
      ready*) ;;
      swap_unsafe*) echo "${status#*: }" && return 0 ;; # The host's fault, and checked last.
      *) break ;;
    esac
  done
  return 1
}

undo_switch() {
  local path
  if [[ -f $undo/paths ]]; then
    stop_and_disable_units
    while read -r path; do
      if [[ -e $undo$path ]]; then replace "$undo$path" "$path"; else rm -f "$path"; fi
    done <"$undo/paths"
    if [[ -L $home/current ]]; then
      start_units || fail "The previous version does not start either. See: journalctl -u salon-mirror"
      echo "Went back to $(<"$home/current/release-name")." >&2
    else
      reload_host
    fi
  fi
  rm -rf "$undo"
}

clean_up() {
  trap '' INT TERM HUP PIPE
  rm -rf "$home"/work.*
  undo_switch
  is_built "$release" || [[ $release -ef $home/current ]] || rm -rf "$release"
}
