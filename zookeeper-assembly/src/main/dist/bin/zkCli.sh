#!/usr/bin/env bash
# ZooKeeper's shell: zkCli.sh [--config DIR] [-server HOST:PORT] [COMMAND...]

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

exec "$JAVA" "${java_flags[@]}" -Dzookeeper.log.threshold=WARN "${client_flags[@]}" -cp "$CLASSPATH" \
  org.apache.zookeeper.ZooKeeperMain "$@"
