# shellcheck shell=bash
# Builds a module of this checkout when needed, and starts a JVM on it. The caller sets $root.

readonly BUILD_FOLDER=target/launcher
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "error: $1" >&2
  exit 1
}

# Folders are compared too, since deleting a file changes only its folder.
is_stale() {
  local stamp=$1
  [[ ! -f $stamp ]] ||
    [[ -n $(find "${root:?}/pom.xml" "$root"/weir-*/pom.xml "$root"/weir-*/src/main -newer "$stamp" -print -quit) ]]
}

build() {
  local module=$1 stamp=$2 log=$root/$BUILD_FOLDER/build.log
  command -v mvn >/dev/null || fail "building Weir needs Maven (mvn) on the PATH"
  mkdir -p "$root/$BUILD_FOLDER" "$(dirname "$stamp")"
  (
    # Two first runs at once must not build into the same folder.
    if command -v flock >/dev/null; then flock 9; fi
    is_stale "$stamp" || exit 0
    echo "Building Weir; the first time, Maven also downloads Spark." >&2
    touch "$stamp.started"
    if ! mvn --batch-mode --file "$root/pom.xml" -Dlauncher -Dbench --projects "$module" --also-make package >"$log" 2>&1 </dev/null; then
      grep -F '[ERROR]' "$log" | head -n 20 >&2
      fail "the build failed; see $log"
    fi
    mv "$stamp.started" "$stamp"
  ) 9>"$root/$BUILD_FOLDER/lock"
}

# Takes the module, then the rest of the java command: any options, the main class, its arguments.
launch() {
  local module=$1
  shift
  local built=$root/$module/$BUILD_FOLDER
  command -v "$java" >/dev/null || fail "Weir needs a JDK, version 17 or later; set JAVA_HOME or put java on the PATH"
  if is_stale "$built/stamp"; then build "$module" "$built/stamp"; fi

  local class_path jar
  class_path=$(<"$built/libraries")
  for jar in "$root"/{"$module",weir-lang,weir-engine,weir-server}/"$BUILD_FOLDER"/*.jar; do class_path+=:$jar; done

  local own=() options=(-XX:MaxRAMPercentage=70 -XX:-UsePerfData)
  read -r -a own <<<"${WEIR_JAVA_OPTS:-}"
  [[ ${WEIR_JAVA_OPTS:-} =~ -XX:\+Use[A-Za-z0-9]*GC ]] || options+=(-XX:+UseParallelGC)
  # Under the C locale the JVM cannot open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

  exec "$java" "@$root/bin/jvm.options" "${options[@]}" ${own[@]+"${own[@]}"} -cp "$class_path" "$@"
}
