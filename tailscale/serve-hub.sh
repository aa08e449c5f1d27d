#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "$0")/tailnet.sh"

usage() {
  cat <<'END'
Usage: serve-hub.sh [--port PORT] [--https-port PORT] [--off]

Serves the hub on 127.0.0.1 to the tailnet over HTTPS, which a phone needs for notifications.
If no hub is running, it starts one with the right --public-url.

  --port PORT        The hub's port. Default: that of the running hub, or 8080.
  --https-port PORT  The port on the tailnet. Default: 443.
  --off              Stops serving it. The hub runs on.
END
}

port='' https_port=443 off=''
while (($#)); do
  taken=1
  case $1 in
    -h | --help) usage && exit ;;
    --off) off=1 ;;
    --port | --port=*)
      option_value "$@"
      port=$(port_number "$value")
      ;;
    --https-port | --https-port=*)
      option_value "$@"
      https_port=$(port_number "$value")
      ;;
    *) fail "Unknown option $1. See serve-hub.sh --help." ;;
  esac
  shift "$taken"
done

need curl
find_tailscale
need_tailnet
warn_of_userspace
port=${port:-$(port_of hub 8080)}
hub=http://127.0.0.1:$port
ours="https / to $hub"
read_served "$https_port"

if [[ -n $off ]]; then
  # Without a path, `off` would remove every handler on the port.
  if serves "$ours"; then change '' serve "--https=$https_port" --set-path=/ off; fi
  say "Tailscale passes nothing on from port $https_port to $hub."
  exit
fi

[[ $has_https == true ]] ||
  fail "This tailnet has no HTTPS certificates. Turn on MagicDNS and HTTPS Certificates on the admin console's DNS page."
# Another path on the port counts too: its pages would share the dashboard's origin.
need_port "$https_port" "$ours" "Choose another with --https-port, such as 8443."
public_url=https://$dns_name
((https_port == 443)) || public_url+=:$https_port
start=(hub --detach --port "$port" --public-url "$public_url")

if ! fetch "$hub/api/health" >/dev/null; then
  [[ -f $here/../dist/tmuster.js ]] || fail "No hub answers at $hub. Start one, then run this again:" "  tmuster ${start[*]}"
  node "$here/../dist/tmuster.js" "${start[@]}"
fi
# A hub that takes this origin was given the address, and so has checked that its token is strong.
case $(fetch "$hub/api/health" --header "Origin: $public_url") in
  *'"foreign_origin"'*)
    fail "The hub does not answer to $public_url. Nothing was changed. Stop it, and run this again; or start it with:" \
      "  tmuster ${start[*]}"
    ;;
  '{"status":"ok"}') ;;
  *) fail "What answers at $hub is not a tmuster hub. Give the hub's --port." ;;
esac
serves "$ours" || change '' serve --bg "--https=$https_port" "$hub"
say "The tailnet reaches the hub at $public_url. For a link that signs a browser in, run:" "  tmuster login"
