#!/usr/bin/env bash
# Deletes all but the newest snapshots, and the logs that only the deleted ones need.

self=${BASH_SOURCE[0]}
while [[ -L $self ]]; do
  link=$(readlink "$self")
  [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link
done
# shellcheck source=zookeeper-assembly/src/main/dist/bin/zkEnv.sh
. "$(dirname "$self")/zkEnv.sh"

if [[ $# -ne 2 || $1 != -n || ! $2 =~ ^[1-9][0-9]{0,8}$ ]] || (($2 < 3)); then
  fail "usage: zkCleanup.sh [--config DIR] -n SNAPSHOTS_TO_KEEP (3 or more)" 2
fi
read_data_dirs
for folder in "$ZOO_DATADIR" "$ZOO_DATALOGDIR"; do
  [[ -d $folder/version-2 ]] || fail "$folder holds no ZooKeeper data"
done

exec "$JAVA" -Dzookeeper.log.threshold=WARN "${client_flags[@]}" -cp "$CLASSPATH" \
  org.apache.zookeeper.server.PurgeTxnLog "$ZOO_DATALOGDIR" "$ZOO_DATADIR" "$@"
