# shellcheck shell=bash
# Builds a module of this checkout when needed, and starts a JVM on it. The caller sets $root.

readonly BUILD_FOLDER=target/launcher
readonly CLIENT_LIBRARIES='picocli|jline|jackson-core|commons-lang3|commons-text|icu4j|guava'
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

# Loading Spark's classes takes half of a short run, so the JVM maps them from an archive instead.
# It holds only the libraries, and lasts until they or the JDK change. Weir also runs without it.
make_archive() {
  local archive=$1 libraries=$2 class_path=$3
  (
    if command -v flock >/dev/null; then flock 9; fi
    [[ ! -f $archive.tried ]] || exit 0
    echo "Preparing a fast start; this happens once." >&2
    rm -rf "$(dirname "$archive")"/classes-*
    cd "$root"
    "$java" "@$root/bin/jvm.options" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$archive.list" "-Dweir.cache=$archive.cache" \
      -cp "$class_path" dev.weir.cli.Main run bin/warm-up.byzer --home "$archive.home" &&
      "$java" -Xshare:dump "-XX:SharedClassListFile=$archive.list" "-XX:SharedArchiveFile=$archive.new" -cp "$libraries" &&
      mv "$archive.new" "$archive"
    rm -rf "$archive".{list,cache,home,new}
    touch "$archive.tried"
  ) 9>"$root/$BUILD_FOLDER/lock" >"$root/$BUILD_FOLDER/archive.log" </dev/null || true
}

# Takes the module, then the rest of the java command: any options, the main class, its arguments.
launch() {
  local module=$1
  shift
  local built=$root/$module/$BUILD_FOLDER
  command -v "$java" >/dev/null || fail "Weir needs a JDK, version 17 or later; set JAVA_HOME or put java on the PATH"
  if is_stale "$built/stamp"; then build "$module" "$built/stamp"; fi

  local libraries class_path jar own_jars=
  libraries=$(<"$built/libraries")
  for jar in "$root"/{"$module",weir-lang,weir-engine,weir-server}/"$BUILD_FOLDER"/*.jar; do own_jars+=:$jar; done
  class_path=$libraries$own_jars

  local options=(-XX:MaxRAMPercentage=70 -XX:-UsePerfData -Xlog:disable)
  if [[ -n ${is_client:-} ]]; then
    # Opening Spark's jars, or their archive, would take half of a client's time.
    class_path=${own_jars#:}:$(tr : '\n' <<<"$libraries" | grep -E "/($CLIENT_LIBRARIES)-[0-9][^/]*$" | paste -s -d : -)
  elif [[ $module == weir-cli && -z ${is_server:-} ]]; then
    local archive
    archive=$built/classes-$(echo "$libraries $(ls -lL "$(command -v "$java")")" | cksum | tr -d ' ').jsa
    [[ -f $archive.tried ]] || make_archive "$archive" "$libraries" "$class_path"
    options+=("-XX:SharedArchiveFile=$archive")
  fi
  [[ ${WEIR_JAVA_OPTS:-} =~ -XX:\+Use[A-Za-z0-9]*GC ]] || options+=(-XX:+UseParallelGC)
  [[ ! -t 2 || ${TERM:-dumb} == dumb ]] || options+=(-Dweir.terminal=true)
  local own=()
  read -r -a own <<<"${WEIR_JAVA_OPTS:-}"
  # Under the C locale the JVM cannot open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  exec "$java" "@$root/bin/jvm.options" "${options[@]}" ${own[@]+"${own[@]}"} -cp "$class_path" "$@"
}
