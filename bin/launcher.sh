# shellcheck shell=bash
# Starts a JVM on an installed Weir, or on a module of a checkout. The caller sets $root.
# It must also run on macOS: on bash 3.2, with BSD's tools, and without flock.

readonly CLIENT_LIBRARIES='picocli|jline|jackson-core|commons-lang3|commons-text|icu4j|guava'
readonly OLDEST_JDK=25 HEAP=-XX:MaxRAMPercentage=70
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "error: $1" >&2
  exit 1
}

# Waits for a lock, which is held until the present subshell ends: a link to its holder's number.
lock() {
  local holder announced='' misses=0
  held_lock=$1
  until ln -s $$ "$held_lock" 2>/dev/null; do
    [[ -w ${held_lock%/*} ]] || fail "cannot write to ${held_lock%/*}"
    if ! holder=$(readlink "$held_lock"); then
      # Either it has just been released, or this file system has no links, and so no locks.
      ((++misses < 5)) || return 0
    elif [[ $holder != "$$" ]] && kill -0 "$holder" 2>/dev/null; then
      [[ -n $announced || ! -t 2 ]] || echo "Waiting for process $holder, which holds $held_lock." >&2
      announced=true
      sleep 1
    else
      rm -f "$held_lock"
    fi
  done
  trap 'rm -f "$held_lock"' EXIT
}

find_installed_jars() {
  local jar jars
  IFS=: read -r -a jars <"${root:?}/lib/libraries" || true
  for jar in "${jars[@]}"; do libraries+=:$root/$jar; done
  libraries=${libraries#:}
  for jar in "$root"/lib/weir-*.jar; do own_jars+=:$jar; done
  own_archives=$root/lib
  # A new version that is unpacked over this one may have jars of the same names.
  identity+=("$root/lib/libraries")
}

require_jdk() {
  [[ $("$java" --list-modules 2>/dev/null) =~ java\.base@([0-9]+) && ${BASH_REMATCH[1]} -ge $OLDEST_JDK ]] ||
    fail "Weir needs a JDK of version $OLDEST_JDK or later, which $java is not; set JAVA_HOME"
}

# Loading Spark's classes takes half of a short run, so the JVM maps them from an archive instead.
# It holds only the libraries, and lasts until they or the JDK change. Weir also runs without it.
# The JVM uses all of it only under the options that it was made with.
make_archive() {
  local folder=${archive%/*}
  mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]] || return 0
  (
    lock "$folder/archiving"
    [[ ! -f $archive.tried ]] || exit 0
    echo "Preparing a fast start; this happens once." >&2
    # Newer ones stay, since another JDK or install may be using them.
    find "$folder" -maxdepth 1 -name 'classes-*' -mtime +1 -exec rm -rf {} +
    rm -rf "$archive".{list,cache,home,new}
    {
      "$java" "@$root/bin/jvm.options" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$archive.list" "-Dweir.cache=$archive.cache" \
        -cp "$libraries$own_jars" dev.weir.cli.Main run "$root/bin/warm-up.byzer" --home "$archive.home" &&
        "$java" "@$root/bin/jvm.options" "$HEAP" -Xshare:dump "-XX:SharedClassListFile=$archive.list" \
          "-XX:SharedArchiveFile=$archive.new" -cp "$libraries" &&
        mv -f "$archive.new" "$archive"
    } >"$folder/archive.log" 2>&1
    rm -rf "$archive".{list,cache,home,new}
    touch "$archive.tried"
  ) </dev/null || true
}

# The archive lies with the jars, unless it is not there and this user cannot put it there.
choose_archive() {
  local sum cache=${WEIR_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/weir}
  sum=$({
    echo "$libraries"
    LC_ALL=C TZ=UTC ls -lLn "${identity[@]}"
  } | cksum)
  archive=$own_archives/classes-${sum%% *}.jsa
  [[ -f $archive.tried || -w $own_archives ]] || archive=$cache/classes/${archive##*/}
}

# Takes the module, then the rest of the java command: any options, the main class, its arguments.
launch() {
  local module=$1 libraries='' own_jars='' own_archives archive identity
  shift
  identity=("$(command -v "$java")") || fail "there is no $java; set JAVA_HOME to a JDK of version $OLDEST_JDK or later"
  [[ $root != *:* ]] || fail "Java cannot load classes from a folder with a colon in its path: $root"
  # Under the C locale, the JVM on Linux cannot open a file whose name is not ASCII.
  case $OSTYPE:${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in linux*:C | linux*:POSIX) export LC_ALL=C.UTF-8 ;; esac
  if [[ -f $root/lib/libraries ]]; then
    find_installed_jars
  else
    # shellcheck source=bin/checkout.sh
    source "$root/bin/checkout.sh"
    find_built_jars "$module"
  fi

  local class_path=$libraries$own_jars options=("$HEAP" -XX:-UsePerfData -Xlog:disable)
  if [[ -n ${is_client:-} ]]; then
    # Opening Spark's jars, or their archive, would take half of a client's time.
    class_path=${own_jars#:}:$(echo "$libraries" | tr : '\n' | grep -E "/($CLIENT_LIBRARIES)-[0-9][^/]*$" | paste -s -d : -)
  elif [[ ${archive_use:-never} != never && ${WEIR_JAVA_OPTS:-} != *-Xshare:* ]]; then
    choose_archive
    # Asking takes time, and a JDK that has an archive has been asked before.
    [[ -f $archive.tried ]] || require_jdk
    [[ -f $archive.tried || ${archive_use:-} != always ]] || make_archive
    [[ ! -f $archive ]] || options+=("-XX:SharedArchiveFile=$archive")
  fi
  [[ ${WEIR_JAVA_OPTS:-} =~ -XX:\+Use[A-Za-z0-9]*GC ]] || options+=(-XX:+UseParallelGC)
  # Java would ask the system's list of users, which in a container may lack this one.
  [[ -z ${HOME:-} ]] || options+=("-Duser.home=$HOME")
  [[ ! -t 2 || ${TERM:-dumb} == dumb ]] || options+=(-Dweir.terminal=true)
  local own=()
  [[ -z ${WEIR_JAVA_OPTS:-} ]] || read -r -a own <<<"$WEIR_JAVA_OPTS"
  exec "$java" "@$root/bin/jvm.options" "${options[@]}" ${own[@]+"${own[@]}"} -cp "$class_path" "$@"
}
