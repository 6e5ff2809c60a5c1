# shellcheck shell=bash disable=SC2034
# Sourced. Sets JAVA to a Java that can run Orca, and java_flags to what that Java needs, or ends the script with one line.

warn() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
}

fail() {
  warn "$1"
  exit "${2:-1}"
}

if [[ -n ${JAVA_HOME:-} && -x $JAVA_HOME/bin/java ]]; then
  JAVA=$JAVA_HOME/bin/java
else
  [[ -z ${JAVA_HOME:-} ]] || warn "JAVA_HOME is $JAVA_HOME, which has no bin/java; trying ${default_java:-the PATH}"
  JAVA=$(command -v "${default_java:-java}") ||
    fail "cannot find ${default_java:-java on the PATH}; Orca needs Java 17 or later, so install one or set JAVA_HOME"
fi

java_banner=$("$JAVA" -version 2>&1) || fail "$JAVA does not run: ${java_banner%%$'\n'*}"
java_version_pattern='version "((1\.)?([0-9]+)[^"]*)"'
java_flags=()
if [[ $java_banner =~ $java_version_pattern ]]; then
  if ((BASH_REMATCH[3] < 17)); then
    fail "Orca needs Java 17 or later, but $JAVA is ${BASH_REMATCH[1]}; set JAVA_HOME to a newer one"
  elif ((BASH_REMATCH[3] >= 24)); then
    # These warn when Netty or Snappy loads a native library or uses Unsafe.
    java_flags=(--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow)
  fi
fi
