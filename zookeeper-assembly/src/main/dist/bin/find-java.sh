# shellcheck shell=bash
# Sourced. Sets JAVA to a Java that can run Orca, or ends the script with one line.

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit "${2:-1}"
}

if [[ -n ${JAVA_HOME:-} ]]; then
  JAVA=$JAVA_HOME/bin/java
  [[ -x $JAVA ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
else
  JAVA=$(command -v java) || fail "Orca needs Java 17 or later; put java on the PATH or set JAVA_HOME"
fi

java_banner=$("$JAVA" -version 2>&1) || fail "$JAVA does not run: ${java_banner%%$'\n'*}"
java_version_pattern='version "((1\.)?([0-9]+)[^"]*)"'
if [[ $java_banner =~ $java_version_pattern ]] && ((BASH_REMATCH[3] < 17)); then
  fail "Orca needs Java 17 or later, but $JAVA is ${BASH_REMATCH[1]}; set JAVA_HOME to a newer one"
fi
