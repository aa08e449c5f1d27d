# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# Finds this machine's Tailscale as tmuster does, and asks it questions. Keep to bash 3.2, which macOS has.
set -euo pipefail

# Without a terminal, the Mac app would open its window instead.
export TAILSCALE_BE_CLI=1
here=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)

say() { printf '%s\n' "$@"; }

fail() {
  say "$@" >&2
  exit 1
}

need() { command -v "$1" >/dev/null || fail "$1 is not on the PATH. ${2:-Install it.}"; }

trimmed() {
  local text=${1#"${1%%[![:space:]]*}"}
  printf '%s' "${text%"${text##*[![:space:]]}"}"
}

# A service file or a quoted word leaves `~` unexpanded.
local_path() {
  case $1 in
    \~ | \~/*) printf '%s' "$HOME${1#\~}" ;;
    /*) printf '%s' "$1" ;;
    *) printf '%s' "$PWD/$1" ;;
  esac
}

# Sets `value` from `--name=VALUE` or `--name VALUE`, and `taken` to the number of words.
option_value() {
  case $1 in
    *=*) value=${1#*=} taken=1 ;;
    *) value=${2-} taken=2 ;;
  esac
  [[ -n $value ]] || fail "${1%%=*} needs a value."
}

port_number() {
  if ! [[ $1 =~ ^[0-9]{1,5}$ ]] || ((10#$1 < 1 || 10#$1 > 65535)); then fail "$1 is not a port from 1 to 65535."; fi
  printf '%s' "$((10#$1))"
}

state_folder=$(trimmed "${TMUSTER_STATE_DIR-}")
state_folder=$(local_path "${state_folder:-${XDG_STATE_HOME:-$HOME/.local/state}/tmuster}")
state_folder=${state_folder%/}
# shared/server/tailnet.ts reads the same two names.
own_socket=$state_folder/tailscale/tailscaled.sock
proxy_file=$state_folder/tailscale/proxy

# Sets `tailscale`, the command, and `proxy` if it is for the userspace tailscaled of join.sh.
find_tailscale() {
  need node "tmuster needs it too."
  local program
  program=$(command -v tailscale) || program=/Applications/Tailscale.app/Contents/MacOS/Tailscale
  [[ -x $program ]] || fail "Tailscale is not installed. Get it from https://tailscale.com/download."
  tailscale=("$program") proxy=''
  if [[ -s $proxy_file ]]; then
    proxy=$(<"$proxy_file")
    tailscale+=("--socket=$own_socket")
  fi
}

fact() { node "$here/facts.js" "$1" "${2-}" "${tailscale[@]}"; }

# Sets `state`, which is empty, with a `cause`, if tailscaled does not answer.
read_self() {
  local facts
  state='' userspace='' address='' dns_name='' has_https='' cause=''
  if facts=$(fact self); then
    { read -r state && read -r userspace && read -r address && read -r dns_name && read -r has_https; } <<<"$facts"
  else
    cause=$facts
  fi
}

need_tailnet() {
  read_self
  case $state in
    Running) ;;
    '') fail "tailscaled does not answer: $cause" "Run $here/join.sh." ;;
    NeedsMachineAuth) fail "This machine waits for approval in the tailnet's admin console." ;;
    *) fail "This machine is not on a tailnet ($state). Run $here/join.sh." ;;
  esac
}

warn_of_userspace() {
  [[ $userspace == true ]] || return 0
  say "Warning: in userspace mode every port on 127.0.0.1 is open to the tailnet, whatever listens there." \
    "Limit who reaches this machine in the tailnet's access rules." >&2
}

as_root() {
  if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Shows each line as it comes, since one may be a link to open. Fails if Tailscale asks for sudo.
relay() {
  local line refused=0
  while IFS= read -r line || [[ -n $line ]]; do
    say "$line"
    [[ $line != *"sudo tailscale"* ]] || refused=1
  done
  return "$refused"
}

# Runs a command that changes Tailscale, with $1 as its input. On Linux only root and the operator may.
change() {
  local input=$1 statuses
  shift
  set +e
  printf '%s' "$input" | "${tailscale[@]}" "$@" 2>&1 | relay
  statuses=("${PIPESTATUS[@]}")
  if ((statuses[1] && statuses[2])); then
    say "Trying again with sudo."
    printf '%s' "$input" | as_root "${tailscale[@]}" "$@"
    statuses=("${PIPESTATUS[@]}")
  fi
  set -e
  ((statuses[1] == 0)) || fail "tailscale $1 failed."
}

# The port of the hub or node that runs here, or else $2.
port_of() {
  local found
  found=$(fact port "$state_folder/$1.json") || found=$2
  printf '%s' "$found"
}

# Sets `served`: a line for each thing that `tailscale serve` does on that port.
read_served() { served=$(fact served "$1") || fail "Tailscale did not list what it serves: $served"; }

serves() { [[ $'\n'$served$'\n' == *$'\n'"$1"$'\n'* ]]; }

# Fails unless port $1 is free or does just $2. $3 is the remedy.
need_port() {
  if serves Funnel || serves "Funnel in the foreground"; then
    fail "Funnel opens port $1 to the public internet, where tmuster does not belong. Nothing was changed." "$3"
  fi
  [[ -z $served || $served == "$2" ]] ||
    fail "Tailscale already serves something else on port $1: ${served//$'\n'/, }. Nothing was changed." "$3"
}

# Prints a reply's body, or curl's error. Proxy variables and .curlrc would take it on another path than the hub's.
fetch() { curl -q --silent --show-error --globoff --max-time 8 --max-filesize 65536 --noproxy '*' "$@" 2>&1; }

# Only a node proves its identity. Takes its URL, then curl's options.
is_node() { [[ $(fetch "$1/api/identity?nonce=0123456789abcdef0123456789abcdef" "${@:2}") == *'"signature"'* ]]; }

url_of() {
  if [[ $1 == *:* ]]; then printf '%s' "http://[$1]:$2"; else printf '%s' "http://$1:$2"; fi
}
