#!/usr/bin/env bash
# Writes zoo.cfg and myid from the ZOO_* variables, unless they exist, and then runs its arguments.
set -euo pipefail

: "${ZOO_CONF_DIR:=/conf}" "${ZOO_DATA_DIR:=/data}" "${ZOO_DATA_LOG_DIR:=/datalog}" "${ZOO_LOG_DIR:=/logs}"
: "${ORCA_RUN_DIR:=/run/orca}"
export ZOOCFGDIR=$ZOO_CONF_DIR ZOO_LOG_DIR ORCA_RUN_DIR

fail() {
  echo "entrypoint: $1" >&2
  exit 2
}

# A new volume belongs to root, so hand the folders over before giving up root.
if [[ ${1:-} == zkServer.sh && $EUID == 0 ]] && id zookeeper >/dev/null 2>&1; then
  mkdir -p "$ZOO_DATA_DIR" "$ZOO_DATA_LOG_DIR" "$ZOO_LOG_DIR" "$ORCA_RUN_DIR"
  chown -R zookeeper "$ZOO_DATA_DIR" "$ZOO_DATA_LOG_DIR" "$ZOO_LOG_DIR"
  # Not its files, which may be other containers' and come and go.
  chown zookeeper "$ORCA_RUN_DIR"
  exec setpriv --reuid zookeeper --regid zookeeper --init-groups "$0" "$@"
fi

# Splits at blanks and line breaks, and leaves a * alone.
one_per_line() {
  local words
  read -r -d '' -a words <<<"$1" || true
  ((${#words[@]} == 0)) || printf '%s\n' "${words[@]}"
}

print_config() {
  cat <<END
dataDir=$ZOO_DATA_DIR
dataLogDir=$ZOO_DATA_LOG_DIR
tickTime=${ZOO_TICK_TIME:-2000}
initLimit=${ZOO_INIT_LIMIT:-5}
syncLimit=${ZOO_SYNC_LIMIT:-2}
maxClientCnxns=${ZOO_MAX_CLIENT_CNXNS:-60}
standaloneEnabled=${ZOO_STANDALONE_ENABLED:-true}
admin.enableServer=${ZOO_ADMINSERVER_ENABLED:-true}
autopurge.purgeInterval=${ZOO_AUTOPURGE_PURGEINTERVAL:-0}
autopurge.snapRetainCount=${ZOO_AUTOPURGE_SNAPRETAINCOUNT:-3}
4lw.commands.whitelist=${ZOO_4LW_COMMANDS_WHITELIST:-srvr}
END
  one_per_line "${ZOO_SERVERS:-server.$ZOO_MY_ID=localhost:2888:3888;2181}"
  if [[ ! "${ZOO_CFG_EXTRA:-} ${SERVER_JVMFLAGS:-} ${JVMFLAGS:-} ${JAVA_TOOL_OPTIONS:-}" =~ orca\.(mode|writes|reads) ]]; then
    echo orca.mode=linearizable
  fi
  one_per_line "${ZOO_CFG_EXTRA:-}"
}

# create FILE COMMAND...: a container that is killed half-way leaves no half of a file.
create() {
  [[ -f $1 ]] && return
  if ! mkdir -p "${1%/*}" 2>/dev/null || [[ ! -w ${1%/*} ]]; then
    fail "user $EUID cannot write to ${1%/*}"
  fi
  "${@:2}" >"$1.new"
  sync "$1.new"
  mv "$1.new" "$1"
}

: "${ZOO_MY_ID:=1}"
[[ $ZOO_MY_ID =~ ^[0-9]+$ ]] || fail "ZOO_MY_ID must be a whole number, not '$ZOO_MY_ID'"
create "$ZOO_CONF_DIR/zoo.cfg" print_config
create "$ZOO_DATA_DIR/myid" echo "$ZOO_MY_ID"

exec "$@"
