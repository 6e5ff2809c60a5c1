# shellcheck shell=bash disable=SC2034
# Sourced by zkEnv.sh for a configuration folder of Debian's package, which keeps its variables in `environment`.
# The folder may be a copy, so the one that was asked for stays in force. So do the caller's variables.

read_debian_files() {
  local folder=$ZOOCFGDIR config=${ZOOCFG:-} logs=${ZOO_LOG_DIR:-} jars=${CLASSPATH:-} JAVA=
  local defaults=${ZOOCFGDIR%/zookeeper/conf*}/default/zookeeper
  source_if_present "$folder/environment"
  source_if_present "$defaults"

  ZOOCFG=${config:-${ZOOCFG#"$ZOOCFGDIR"/}}
  ZOOCFGDIR=$folder
  ZOO_LOG_DIR=${logs:-${ZOO_LOG_DIR:-}}
  [[ -z $jars || $CLASSPATH == *"$jars"* ]] || CLASSPATH=$jars:$CLASSPATH
  default_java=$JAVA
}
read_debian_files

# Debian's service leaves the heap to JAVA_OPTS, or to the JVM.
default_server_flags="${ZOO_LOG4J_PROP:+-Dzookeeper.log.threshold=${ZOO_LOG4J_PROP%%,*}} ${JAVA_OPTS:-}"
default_server_heap=
server_main=${ZOOMAIN:-$server_main}
