#!/usr/bin/env bash
# Makes the empty data folders of a server that founds an ensemble.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

readonly USAGE='usage: zkServer-initialize.sh [--config DIR] [--configfile ZOO_CFG] [--myid ID] [--force]'

myid=
force=
while (($# > 0)); do
  [[ $1 != --configfile=* && $1 != --myid=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
  case $1 in
    --configfile | --myid)
      [[ -n ${2:-} ]] || fail "$1 needs a value"
      [[ $1 == --myid ]] && myid=$2 || ZOOCFG=$2
      shift
      ;;
    --force) force=yes ;;
    -h | --help) echo "$USAGE" && exit ;;
    '') ;; # A caller's quoted variable that holds no option.
    *) fail "unknown option $1; $USAGE" ;;
  esac
  shift
done
[[ $myid =~ ^[0-9]{0,18}$ ]] || fail "--myid must be a whole number, not '$myid'"

read_data_dirs
for folder in "$ZOO_DATADIR" "$ZOO_DATALOGDIR"; do
  if [[ -d $folder/version-2 && -z $force ]]; then
    fail "$folder/version-2 already exists; --force deletes all data in it"
  fi
done
# A server keeps this file mapped, however it was started.
if mapped=$(readlink -f "$ZOO_DATADIR/orca/flushed") && grep -qsF "$mapped" /proc/[0-9]*/maps; then
  fail "a running server uses $ZOO_DATADIR; stop it first"
fi

set -e
for folder in "$ZOO_DATADIR" "$ZOO_DATALOGDIR"; do
  # The folder itself stays, with its owner, and may be a link or a mount point.
  mkdir -p -- "$folder/version-2"
  find "$(readlink -f -- "$folder/version-2")" -mindepth 1 -delete
  rm -rf -- "$folder/witness"
  rm -f -- "$folder/myid"
done
# The side files describe the data that is gone.
rm -rf -- "$ZOO_DATADIR/orca"

if [[ -n $myid ]]; then
  echo "$myid" >"$ZOO_DATADIR/myid"
  echo "Initialized $ZOO_DATADIR with myid $myid."
else
  echo "Initialized $ZOO_DATADIR. A server of an ensemble also needs its id in $ZOO_DATADIR/myid."
fi
touch -- "$ZOO_DATADIR/initialize"
echo "If this server is to join an ensemble that has data, delete $ZOO_DATADIR/initialize, so that it does not vote while empty."
