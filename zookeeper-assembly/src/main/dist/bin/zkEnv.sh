# shellcheck shell=bash disable=SC2034
# Sourced. Gives ZooKeeper's usual variables their defaults, and sets JAVA and CLASSPATH.
# A leading `--config DIR` among the caller's arguments sets ZOOCFGDIR and is removed.

ZOOBINDIR=$(CDPATH='' cd -P "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ZOOKEEPER_PREFIX=${ZOOBINDIR%/*}

if [[ ${1:-} == --config && $# -gt 1 ]]; then
  ZOOCFGDIR=$2
  shift 2
fi
: "${ZOOCFGDIR:=$ZOOKEEPER_PREFIX/conf}"

for env_file in "$ZOOCFGDIR/zookeeper-env.sh" "$ZOOCFGDIR/java.env"; do
  if [[ -f $env_file ]]; then
    # shellcheck source=/dev/null
    . "$env_file"
  fi
done

: "${ZOOCFG:=zoo.cfg}" "${ZOO_LOG_DIR:=$ZOOKEEPER_PREFIX/logs}"
[[ $ZOOCFG == /* ]] || ZOOCFG=$ZOOCFGDIR/$ZOOCFG

# shellcheck source=zookeeper-assembly/src/main/dist/bin/find-java.sh
. "$ZOOBINDIR/find-java.sh"

# Orca's jars come before the caller's, which may include ZooKeeper's own. The second conf folder
# supplies log4j2.xml to a ZOOCFGDIR that was written for ZooKeeper.
CLASSPATH="$ZOOCFGDIR:$ZOOKEEPER_PREFIX/conf:$ZOOKEEPER_PREFIX/lib/*${CLASSPATH:+:$CLASSPATH}"

# The flag variables are split at blanks and never matched against file names, so -Dx=* stays as it is.
read -r -d '' -a server_flags <<<"-Xmx${ZK_SERVER_HEAP:-1000}m ${SERVER_JVMFLAGS:-} ${JVMFLAGS:-}" || true
read -r -d '' -a client_flags <<<"-Xmx${ZK_CLIENT_HEAP:-256}m ${CLIENT_JVMFLAGS:-} ${JVMFLAGS:-}" || true

# ask_config QUESTION [JVM FLAG...]: zoo.cfg has one reader, the server's own.
ask_config() {
  "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "${@:2}" -cp "$CLASSPATH" \
    dev.orca.server.config.ScriptQuery "$1" "$ZOOCFG"
}

# Sets ZOO_DATADIR and ZOO_DATALOGDIR.
read_data_dirs() {
  local folders
  folders=$(ask_config folders) || exit
  ZOO_DATADIR=${folders%%$'\n'*}
  ZOO_DATALOGDIR=${folders#*$'\n'}
}
