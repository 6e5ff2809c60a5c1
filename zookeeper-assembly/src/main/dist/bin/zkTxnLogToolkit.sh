#!/usr/bin/env bash
# Prints, mends or cuts a transaction log. --help lists the options.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

exec_tool org.apache.zookeeper.server.persistence.TxnLogToolkit "$@"
