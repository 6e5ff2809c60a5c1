#!/usr/bin/env bash
# Starts, stops and asks one server. It takes the commands and variables of ZooKeeper's script of this name.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/zkEnv.sh"

readonly STOP_TIMEOUT_SECONDS=60

if [[ -n ${2:-} ]]; then
  [[ $2 == */* ]] && ZOOCFG=$2 || ZOOCFG=$ZOOCFGDIR/$2
fi
log_name=zookeeper-${USER:-$(id -un)}-server-$HOSTNAME
: "${ZOO_LOG_FILE:=$log_name.log}"
main=()
split_into main "$server_main"

# The server's own settings, without its heap size or agents, for the helper that checks them.
settings=()
for flag in "${server_flags[@]}"; do
  [[ $flag == -Dzookeeper.* ]] && settings+=("$flag")
done

# server_command console|file: sets `command`, which logs to the given place.
server_command() {
  command=("$JAVA" "${java_flags[@]}" -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError
    "-Dzookeeper.log.to=$1" "-Dzookeeper.log.dir=$ZOO_LOG_DIR" "-Dzookeeper.log.file=$ZOO_LOG_FILE")
  if [[ -n ${ZOO_DATADIR_AUTOCREATE_DISABLE:-} ]]; then
    command+=(-Dzookeeper.datadir.autocreate=false)
  fi
  if [[ -n ${JMXLOCALONLY:-} && ${JMXDISABLE:-false} == false ]]; then
    command+=("-Dcom.sun.management.jmxremote.local.only=$JMXLOCALONLY")
  fi
  if [[ -n ${JMXPORT:-} && ${JMXDISABLE:-false} == false ]]; then
    command+=("-Dcom.sun.management.jmxremote.port=$JMXPORT"
      "-Dcom.sun.management.jmxremote.authenticate=${JMXAUTH:-false}"
      "-Dcom.sun.management.jmxremote.ssl=${JMXSSL:-false}"
      "-Dzookeeper.jmx.log4j.disable=${JMXLOG4J:-true}"
      ${JMXHOSTNAME:+"-Djava.rmi.server.hostname=$JMXHOSTNAME"})
  fi
  command+=("${server_flags[@]}" -cp "$CLASSPATH" "${main[@]}" "$ZOOCFG")
}

find_pid_file() {
  if [[ -z ${ZOOPIDFILE:-} ]]; then
    read_data_dirs
    ZOOPIDFILE=$ZOO_DATADIR/zookeeper_server.pid
  fi
}

# After a reboot the recorded id may belong to anything, so look at what the process runs.
is_server() {
  local classes=(-e quorum.QuorumPeerMain -e "${main[${#main[@]} - 1]}")
  [[ $1 =~ ^[0-9]+$ ]] || return 1
  if [[ -d /proc/self ]]; then
    grep -qaF "${classes[@]}" "/proc/$1/cmdline" 2>/dev/null
  else
    ps -ww -o args= -p "$1" | grep -qF "${classes[@]}"
  fi
}

# A dying process loses its command line before it closes its ports.
has_ended() {
  ! kill -0 "$1" 2>/dev/null ||
    { grep -qs '^State:.Z' "/proc/$1/status" && grep -qs '^Threads:.1$' "/proc/$1/status"; }
}

recorded_pid() {
  [[ -f $ZOOPIDFILE ]] && tr -d '[:space:]' <"$ZOOPIDFILE"
}

check_before_start() {
  ask_config can-start "${settings[@]}" \
    ${ZOO_DATADIR_AUTOCREATE_DISABLE:+-Dzookeeper.datadir.autocreate=false} || exit
}

start() {
  local pid output=$ZOO_LOG_DIR/$log_name.out
  find_pid_file
  pid=$(recorded_pid)
  is_server "$pid" && fail "already running as process $pid"
  check_before_start
  for folder in "$ZOO_LOG_DIR" "$(dirname "$ZOOPIDFILE")"; do
    if ! mkdir -p "$folder" 2>/dev/null || [[ ! -w $folder ]]; then
      fail "cannot write to $folder"
    fi
  done
  { : >"$ZOOPIDFILE"; } 2>/dev/null || fail "cannot write to $ZOOPIDFILE"

  server_command file
  printf 'Starting zookeeper ... '
  nohup "${command[@]}" >"$output" 2>&1 </dev/null &
  pid=$!
  printf %s "$pid" >"$ZOOPIDFILE"
  sleep 1
  if has_ended "$pid"; then
    echo FAILED TO START
    rm -f "$ZOOPIDFILE"
    tail -n 5 "$output" >&2
    fail "see $ZOO_LOG_DIR"
  fi
  echo STARTED
}

stop() {
  local pid deadline=$((SECONDS + STOP_TIMEOUT_SECONDS))
  find_pid_file
  pid=$(recorded_pid)
  printf 'Stopping zookeeper ... '
  if ! is_server "$pid"; then
    echo "no zookeeper to stop (no running server is recorded in $ZOOPIDFILE)"
    rm -f "$ZOOPIDFILE"
    return
  fi
  kill "$pid" 2>/dev/null || fail "not permitted to stop process $pid"
  # Never escalates to SIGKILL: the server is flushing, and going back to ZooKeeper needs a clean stop.
  until has_ended "$pid"; do
    ((SECONDS < deadline)) || fail "process $pid is still running after $STOP_TIMEOUT_SECONDS seconds"
    sleep 0.1
  done
  rm -f "$ZOOPIDFILE"
  echo STOPPED
}

case ${1:-} in
  start | stop)
    "$1"
    ;;
  restart)
    # A mistake in the file must not take a running server down.
    ask_config valid "${settings[@]}" || exit
    stop
    start
    ;;
  start-foreground)
    # A flag may send the JVM's own logs there.
    mkdir -p "$ZOO_LOG_DIR" 2>/dev/null
    server_command console
    [[ -z ${ZOO_NOEXEC:-} ]] && exec "${command[@]}"
    "${command[@]}"
    ;;
  print-cmd)
    server_command console
    printf '%q ' "${command[@]}"
    echo
    ;;
  status)
    ask_config role "${settings[@]}" "${client_flags[@]}"
    ;;
  version)
    "$JAVA" -cp "$CLASSPATH" org.apache.zookeeper.version.VersionInfoMain
    JAVA_HOME='' default_java=$JAVA "$ZOOBINDIR/orca" --version
    ;;
  *)
    fail "usage: zkServer.sh [--config DIR] start|start-foreground|stop|restart|status|version|print-cmd [ZOO_CFG]" 2
    ;;
esac
