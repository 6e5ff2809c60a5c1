#!/usr/bin/env bash
# Prints a snapshot: zkSnapShotToolkit.sh [-d|-json] SNAPSHOT

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

exec_tool org.apache.zookeeper.server.SnapshotFormatter "$@"
