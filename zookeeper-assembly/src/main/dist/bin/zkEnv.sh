# shellcheck shell=bash disable=SC2034 source-path=SCRIPTDIR
# Sourced. Gives ZooKeeper's usual variables their defaults, and sets JAVA and CLASSPATH.
# A leading `--config DIR` among the caller's arguments sets ZOOCFGDIR and is removed.

ZOOBINDIR=$(CDPATH='' cd -P "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ZOOKEEPER_PREFIX=${ZOOBINDIR%/*}

source_if_present() {
  # shellcheck source=/dev/null
  [[ ! -f $1 ]] || . "$1"
}

if [[ ${1:-} == --config && $# -gt 1 ]]; then
  ZOOCFGDIR=$2
  shift 2
fi
[[ -e $ZOOKEEPER_PREFIX/conf ]] || : "${ZOOCFGDIR:=$ZOOKEEPER_PREFIX/etc/zookeeper}"
: "${ZOOCFGDIR:=$ZOOKEEPER_PREFIX/conf}"

default_server_heap=1000
default_server_flags=
server_main=org.apache.zookeeper.server.quorum.QuorumPeerMain
[[ ! -f $ZOOCFGDIR/environment ]] || . "$ZOOBINDIR/debian-env.sh"
source_if_present "$ZOOCFGDIR/zookeeper-env.sh"
source_if_present "$ZOOCFGDIR/java.env"

: "${ZOOCFG:=zoo.cfg}" "${ZOO_LOG_DIR:=$ZOOKEEPER_PREFIX/logs}" "${ZK_SERVER_HEAP:=$default_server_heap}"
[[ $ZOOCFG == /* ]] || ZOOCFG=$ZOOCFGDIR/$ZOOCFG

. "$ZOOBINDIR/find-java.sh"

# Orca's jars come before the caller's, which may include ZooKeeper's own. The folders after the first
# supply log4j2.xml to a ZOOCFGDIR that was written for ZooKeeper, even one that has replaced conf.
CLASSPATH="$ZOOCFGDIR:$ZOOKEEPER_PREFIX/conf:$ZOOKEEPER_PREFIX/lib:$ZOOKEEPER_PREFIX/lib/*${CLASSPATH:+:$CLASSPATH}"

# split_into ARRAY TEXT: splits at blanks and never matches file names, so -Dx=* stays as it is.
split_into() {
  read -r -d '' -a "$1" <<<"$2" || true
}
server_flags=() client_flags=() tool_flags=()
split_into server_flags "${ZK_SERVER_HEAP:+-Xmx${ZK_SERVER_HEAP}m} $default_server_flags ${SERVER_JVMFLAGS:-} ${JVMFLAGS:-}"
split_into client_flags "-Xmx${ZK_CLIENT_HEAP:-256}m ${CLIENT_JVMFLAGS:-} ${JVMFLAGS:-}"
split_into tool_flags "${JVMFLAGS:-}"

# Log4j's built-in logger writes to standard error, whatever a log4j2.xml says.
log_to_stderr=(-Dlog4j.provider=org.apache.logging.log4j.simple.internal.SimpleProvider -Dlog4j2.simplelogLevel=WARN)

# exec_tool CLASS [ARGUMENT...]: becomes one of ZooKeeper's programs that work on files.
exec_tool() {
  exec "$JAVA" "${java_flags[@]}" "${log_to_stderr[@]}" "${tool_flags[@]}" -cp "$CLASSPATH" "$@"
}

# ask_config QUESTION [JVM FLAG...]: zoo.cfg has one reader, the server's own.
ask_config() {
  "$JAVA" "${java_flags[@]}" -XX:TieredStopAtLevel=1 "${log_to_stderr[@]}" -Dlog4j2.simplelogLevel=OFF "${@:2}" \
    -cp "$CLASSPATH" dev.orca.server.config.ScriptQuery "$1" "$ZOOCFG"
}

# Sets ZOO_DATADIR and ZOO_DATALOGDIR.
read_data_dirs() {
  local folders
  folders=$(ask_config folders) || exit
  ZOO_DATADIR=${folders%%$'\n'*}
  ZOO_DATALOGDIR=${folders#*$'\n'}
  [[ -n $ZOO_DATADIR ]] || fail "$ZOOCFG: dataDir is empty" 2
}
