#!/usr/bin/env bash
# Run a command beside a PostgreSQL server of its own: scripts/with-postgres.sh make test
# The server listens on loopback, LFITX_POSTGRES says how to reach it, and it is deleted afterwards.
set -euo pipefail

# Debian keeps the server's programs off the PATH.
initdb=$(command -v initdb || ls -v /usr/lib/postgresql/*/bin/initdb 2>/dev/null | tail -1) || {
    echo "PostgreSQL's server is not installed. On Debian: apt-get install postgresql" >&2
    exit 1
}
work=$(mktemp -d)
password=$(python3 -c 'import secrets; print(secrets.token_hex())')
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
echo "$password" >"$work/password"

# PostgreSQL refuses to run as root.
as_owner=(env)
if [ "$(id -u)" = 0 ]; then
    chown -R nobody "$work"
    as_owner=(runuser -u nobody --)
fi
server() { (cd "$work" && "${as_owner[@]}" "$(dirname "$initdb")/$1" -D data "${@:2}" >/dev/null); }
trap 'server pg_ctl stop -m immediate || true; rm -rf "$work"' EXIT

server initdb --username lfitx --pwfile password --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync
server pg_ctl start --log log -o "-h 127.0.0.1 -p $port -k '' -c fsync=off" || {
    cat "$work/log" >&2
    exit 1
}
LFITX_POSTGRES="postgresql://lfitx:$password@127.0.0.1:$port/postgres" "$@"
