#!/usr/bin/env bash
# Shows where two snapshots differ in size: zkSnapshotComparer.sh -l SNAPSHOT -r SNAPSHOT -b BYTES -n NODES [-d] [-i]

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

exec_tool org.apache.zookeeper.server.SnapshotComparer "$@"
