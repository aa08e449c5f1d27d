#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "$0")/tailnet.sh"

usage() {
  cat <<'END'
Usage: expose-node.sh [--off [--port PORT]]

Lets the tailnet, and nobody else, reach the node that listens on 127.0.0.1 here, and prints a pairing code.
A node belongs on a LAN or a tailnet, never on the public internet.

  --off        Undoes it.
  --port PORT  The port of a node that no longer runs. Default: 8081.
END
}

port='' off=''
while (($#)); do
  taken=1
  case $1 in
    -h | --help) usage && exit ;;
    --off) off=1 ;;
    --port | --port=*)
      option_value "$@"
      port=$(port_number "$value")
      ;;
    *) fail "Unknown option $1. See expose-node.sh --help." ;;
  esac
  shift "$taken"
done

[[ -z $port || -n $off ]] || fail "--port goes with --off. A running node's port is known."
need curl
find_tailscale
need_tailnet
warn_of_userspace
port=${port:-$(port_of node 8081)}
ours="tcp to 127.0.0.1:$port"
read_served "$port"

if [[ -n $off ]]; then
  if serves "$ours"; then change '' serve "--tcp=$port" off; fi
  [[ $userspace != true ]] || fail "The node stays open to the tailnet until it, or the userspace tailscaled, is stopped."
  say "Tailscale passes nothing on to a node on port $port."
  exit
fi

need_port "$port" "$ours" "Start the node on another port."
if [[ ! -f $state_folder/node.json ]] || ! is_node "http://127.0.0.1:$port"; then
  fail "No node of $state_folder answers on 127.0.0.1. Start one with \`tmuster node --detach\`." \
    "One that listens on its tailnet address needs only \`tmuster node --pair\`."
fi
url=$(url_of "$address" "$port")
# Before the port is opened, since a node with a weak token gives no code for an address beyond loopback.
code=$(node "$here/facts.js" code "$state_folder/node.json" "$url") || fail "$code"
if [[ $userspace != true ]] && ! serves "$ours"; then
  change '' serve --bg "--tcp=$port" "tcp://127.0.0.1:$port"
fi
say "The tailnet reaches this node at $url." \
  "Paste this code on the hub's Nodes page. It works once; \`tmuster node --pair\` prints another." "" "$code"
