#!/usr/bin/env bash
# Sums up each subtree of a snapshot: zkSnapshotRecursiveSummaryToolkit.sh SNAPSHOT PATH DEPTH

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

exec_tool org.apache.zookeeper.server.SnapshotRecursiveSummary "$@"
