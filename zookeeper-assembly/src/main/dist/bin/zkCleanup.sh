#!/usr/bin/env bash
# Deletes all but the newest snapshots, and the logs that only the deleted ones need.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

named=
if (($# == 3)); then
  named=$1
  shift
fi
if [[ $# -ne 2 || $1 != -n || ! $2 =~ ^[0-9]{1,9}$ ]] || ((10#$2 < 3)); then
  fail "usage: zkCleanup.sh [--config DIR] [DATA_DIR] -n SNAPSHOTS_TO_KEEP (3 or more)" 2
fi

[[ -n $named && ! -e $ZOOCFG ]] || read_data_dirs
# Another server's snapshots do not say which of the configured logs can go.
if [[ -n $named && ! $named -ef $ZOO_DATADIR && ! $named -ef $ZOO_DATALOGDIR ]]; then
  ZOO_DATADIR=$named
  ZOO_DATALOGDIR=$named
fi
for folder in "$ZOO_DATADIR" "$ZOO_DATALOGDIR"; do
  [[ -d $folder/version-2 ]] || fail "$folder holds no ZooKeeper data"
done

exec_tool org.apache.zookeeper.server.PurgeTxnLog "$ZOO_DATALOGDIR" "$ZOO_DATADIR" "$@"
