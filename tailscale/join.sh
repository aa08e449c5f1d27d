#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "$0")/tailnet.sh"

usage() {
  cat <<'END'
Usage: join.sh [--userspace [--proxy-port PORT]] [--auth-key-file FILE] [-- FLAGS OF `tailscale up`]
       join.sh --stop

Puts this machine on a tailnet. It prints a link to sign in, unless it has an auth key.

  --userspace           Needs no root: runs tailscaled in the tmux session tmuster-tailscaled.
                        This opens every port on 127.0.0.1 to the tailnet. It holds until --stop.
  --proxy-port PORT     Of the userspace SOCKS5 and HTTP proxy, on loopback. Default: 1055.
  --auth-key-file FILE  Holds an auth key. TS_AUTHKEY does too.
  --stop                Ends the userspace tailscaled. Its sign-in is kept.
END
}

SESSION=tmuster-tailscaled
START_SECONDS=20

key=${TS_AUTHKEY-} own='' stop='' proxy_port=''
unset TS_AUTHKEY
while (($#)); do
  taken=1
  case $1 in
    -h | --help) usage && exit ;;
    --userspace) own=1 ;;
    --stop) stop=1 ;;
    --proxy-port | --proxy-port=*)
      option_value "$@"
      proxy_port=$(port_number "$value")
      ;;
    --auth-key-file | --auth-key-file=*)
      option_value "$@"
      [[ $value != tskey-* ]] || fail "--auth-key-file takes the name of a file, not the key."
      key=$(cat -- "$(local_path "$value")") || fail "The auth key's file cannot be read."
      [[ -n $(trimmed "$key") ]] || fail "$value is empty."
      ;;
    --) shift && break ;;
    *tskey-* | --auth-key* | --authkey*) break ;;
    *) fail "Unknown option $1. See join.sh --help." ;;
  esac
  shift "$taken"
done
for word in ${1+"$@"}; do
  case $word in
    *tskey-* | -*auth-key* | -*authkey*)
      fail "Other users can read a key on a command line. Put it in TS_AUTHKEY, or give --auth-key-file."
      ;;
  esac
done

# If this starts the tmux server, every later pane inherits its environment, so that holds no secret.
in_tmux() (
  socket=$(trimmed "${TMUSTER_TMUX_SOCKET-}")
  [[ -z $socket ]] || set -- -S "$(local_path "$socket")" "$@"
  for name in $(compgen -e); do
    case $name in
      HOME | PATH | SHELL | USER | LOGNAME | LANG | LC_* | TZ | TMPDIR | XDG_* | SSH_AUTH_SOCK | DISPLAY) ;;
      TMUX | TMUX_TMPDIR | TMUSTER_STATE_DIR | TMUSTER_TMUX_SOCKET | *_PROXY | *_proxy) ;;
      *) export -n "${name?}" ;;
    esac
  done
  cd / && exec tmux "$@"
)

# Prints alive or dead, or nothing if there is no such session.
session_state() {
  { in_tmux list-panes -s -t "=$SESSION:" -F 'pane #{?pane_dead,dead,alive}' 2>/dev/null || true; } | sed -n '1s/^pane //p'
}

start_own() {
  need tmux
  need tailscaled "Userspace mode needs it; on a Mac, \`brew install tailscale\` has it."
  (($(printf '%s' "$own_socket" | wc -c) < 104)) ||
    fail "$own_socket is too long a path for a socket. Set TMUSTER_STATE_DIR to a shorter one."
  # Not 127.0.0.1, where peers arrive: the proxy asks for no password. A Mac has no 127.0.0.2.
  local host=127.0.0.2 known_port=${proxy##*:} session
  [[ $(uname) == Linux ]] || host='[::1]'
  local listen=$host:${proxy_port:-${known_port:-1055}}
  session=$(session_state)
  if [[ $session == alive ]]; then
    [[ $proxy == "socks5://$listen" ]] || fail "$SESSION is running with other settings. End it with join.sh --stop."
    return
  fi
  (umask 077 && mkdir -p "$state_folder/tailscale")
  local daemon=("$(command -v tailscaled)" --tun=userspace-networking --port=0 "--socks5-server=$listen"
    "--outbound-http-proxy-listen=$listen" "--statedir=$state_folder/tailscale" "--socket=$own_socket")
  if [[ $session == dead ]]; then
    in_tmux respawn-pane -t "=$SESSION:" -- "${daemon[@]}"
  else
    in_tmux new-session -d -s "$SESSION" -- "${daemon[@]}" \; set-option -t "=$SESSION:" destroy-unattached off \; \
      set-option -p -t "=$SESSION:" remain-on-exit on >/dev/null
  fi
  say "socks5://$listen" >"$proxy_file"
  find_tailscale
}

start_system() {
  local otherwise="Without root or systemd, run join.sh --userspace."
  [[ $(uname) != Darwin ]] || fail "Tailscale does not answer: $cause" "Open the Tailscale app, and run this again."
  need systemctl "$otherwise"
  as_root systemctl enable --now tailscaled || fail "systemd did not start tailscaled." "$otherwise"
}

# A tailscaled that is signed in passes through NoState and Starting by itself.
await_daemon() {
  local deadline=$((SECONDS + START_SECONDS))
  while read_self && [[ -z $state || $state == NoState || $state == Starting ]] && ((SECONDS < deadline)); do
    if [[ -n $own && $(session_state) != alive ]]; then
      # A first try that fails must not hide the system's tailscaled from tmuster.
      [[ -n $had_proxy ]] || rm -f -- "$proxy_file"
      fail "tailscaled ended:" "$(in_tmux capture-pane -pJ -S -20 -t "=$SESSION:" | grep . | tail -n 8)" \
        "If its port is in use, give another with --proxy-port."
    fi
    sleep 0.2
  done
  [[ -n $state ]] || fail "tailscaled does not answer: $cause"
}

if [[ -n $stop ]]; then
  need tmux
  [[ -z $(session_state) ]] || in_tmux kill-session -t "=$SESSION"
  rm -f -- "$proxy_file"
  say "No userspace tailscaled is left in $SESSION."
  exit
fi

find_tailscale
had_proxy=$proxy
[[ -z $proxy ]] || own=1
if [[ -n $own ]]; then
  start_own
else
  [[ -z $proxy_port ]] || fail "--proxy-port goes with --userspace."
  read_self
  [[ -n $state ]] || start_system
fi
await_daemon
warn_of_userspace

# Only a bare `tailscale up` keeps every setting, so a key is given only where one is needed.
key=$(trimmed "$key")
if [[ -n $key && ($state == NeedsLogin || $state == NoState) ]]; then
  change "$key" up --auth-key=file:/dev/stdin ${1+"$@"}
elif [[ $state != Running ]] || (($#)); then
  change '' up ${1+"$@"}
fi
need_tailnet
say "This machine is on the tailnet as ${dns_name:-$address} ($address)."
[[ -z $proxy ]] || say "A hub here reaches its peers through $proxy. After a reboot, run join.sh again."
