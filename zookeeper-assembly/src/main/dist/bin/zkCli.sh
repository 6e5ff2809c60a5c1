#!/usr/bin/env bash
# ZooKeeper's shell: zkCli.sh [--config DIR] [-server HOST:PORT] [COMMAND...]

self=${BASH_SOURCE[0]}
while [[ -L $self ]]; do
  link=$(readlink "$self")
  [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link
done
# shellcheck source=zookeeper-assembly/src/main/dist/bin/zkEnv.sh
. "$(dirname "$self")/zkEnv.sh"

exec "$JAVA" -Dzookeeper.log.threshold=WARN "${client_flags[@]}" -cp "$CLASSPATH" \
  org.apache.zookeeper.ZooKeeperMain "$@"
