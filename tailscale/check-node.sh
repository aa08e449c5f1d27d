#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "$0")/tailnet.sh"

usage() {
  cat <<'END'
Usage: check-node.sh NAME[:PORT]

On the hub's machine: checks each step of the path to a node, and stops at the first that fails, with its remedy.
NAME is the machine's name or address on the tailnet. The default port is 8081. It sends no credential.
END
}

case ${1-} in
  -h | --help) usage && exit ;;
  -*) fail "Unknown option $1. See check-node.sh --help." ;;
esac
(($# == 1)) || fail "Name one machine, such as devbox or devbox:8081."

name=$(trimmed "$1") port=8081
name=${name#[Hh][Tt][Tt][Pp]://}
name=${name%/}
case $name in
  \[*\]:*) port=$(port_number "${name##*:}") && name=${name%:*} ;;
  *:*:*) ;;
  *:*) port=$(port_number "${name#*:}") && name=${name%:*} ;;
esac
name=${name#\[}
name=${name%\]}
[[ -n $name ]] || fail "Name one machine, such as devbox or devbox:8081."

ok() { say "ok  $1"; }

need curl
find_tailscale
need_tailnet
ok "This machine is on the tailnet, as $address."

facts=$(fact peer "$name") || fail "tailscaled does not answer: $facts"
[[ -n $facts ]] || fail "$name is not among this machine's peers." \
  "Run join.sh there, with the same tailnet, and see that its access rules let this machine in. \`tmuster nodes peers\` lists the names."
{ read -r peer && read -r presence; } <<<"$facts"
[[ $presence != expired ]] || fail "The Tailscale key of $name has expired." "Run join.sh there to sign in again."
ok "$name is a peer, at $peer."

if ! pong=$("${tailscale[@]}" ping -c 3 --timeout=3s --until-direct=false "$peer" 2>&1); then
  [[ $presence == online ]] || fail "$name is offline." "Wake it, and run join.sh there."
  fail "$name is online, but answers no ping: ${pong##*$'\n'}" \
    "Run \`tailscale netcheck\` on both machines. A firewall must let HTTPS out, and should let UDP out."
fi
if [[ ${pong##*$'\n'} == *DERP* ]]; then
  ok "It answers a ping through a relay, which is slower. A direct path needs UDP."
else
  ok "It answers a ping."
fi

url=$(url_of "$peer" "$port")
route=(--noproxy '*')
if [[ $userspace == true ]]; then
  [[ -n $proxy ]] || fail "tailscaled runs in userspace mode, and join.sh did not start it, so its proxy is not known." \
    "Add the node with --proxy and that proxy's address, or use join.sh --userspace instead."
  route=(--noproxy '' --proxy "socks5h://${proxy#*//}")
fi
status=0
reply=$(fetch "$url/api/health" "${route[@]}") || status=$?
if ((status == 7)) && [[ -n $proxy ]]; then
  fail "The proxy $proxy does not answer." "Run join.sh --stop, then join.sh --userspace."
elif ((status == 28)); then
  fail "Port $port does not answer in time." \
    "Allow it in the tailnet's access rules and in the firewall of $name, and turn off Tailscale's shields there."
elif ((status != 0 && status != 1 && status != 63)); then
  fail "Nothing answers on port $port: $reply" \
    "On $name, run \`tmuster node --detach\`, then expose-node.sh. If you have, allow the port in the tailnet's access rules."
fi
ok "Port $port is open${proxy:+, through $proxy}."

is_node "$url" "${route[@]}" ||
  fail "What answers at $url is not a tmuster node." "Give the node's port, as $name:PORT."
ok "A tmuster node answers at $url. To add it, run \`tmuster node --pair\` there."
