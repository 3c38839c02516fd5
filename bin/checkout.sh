# shellcheck shell=bash
# The part of the launcher that only a checkout has: it builds a module when needed.

readonly BUILD_FOLDER=target/launcher

# Folders are compared too, since deleting a file changes only its folder.
is_stale() {
  local stamp=$1
  [[ ! -f $stamp ]] ||
    [[ -n $(find "${root:?}/pom.xml" "$root"/weir-*/pom.xml "$root"/weir-*/src/main -newer "$stamp" -print -quit) ]]
}

build() {
  local module=$1 stamp=$2 log=$root/$BUILD_FOLDER/build.log
  command -v mvn >/dev/null || fail "building Weir needs Maven (mvn) on the PATH"
  mkdir -p "$root/$BUILD_FOLDER" "${stamp%/*}" || fail "cannot build in $root"
  (
    # Two first runs at once must not build into the same folder.
    lock "$root/$BUILD_FOLDER/building"
    is_stale "$stamp" || exit 0
    echo "Building Weir; the first time, Maven also downloads Spark." >&2
    touch "$stamp.started"
    if ! mvn --batch-mode --file "$root/pom.xml" -Dlauncher -Dbench --projects "$module" --also-make package >"$log" 2>&1 </dev/null; then
      grep -F '[ERROR]' "$log" | head -n 20 >&2
      fail "the build failed; see $log"
    fi
    mv "$stamp.started" "$stamp"
  )
}

# shellcheck disable=SC2034 # The launcher reads what this sets.
find_built_jars() {
  local module=$1 built=$root/$1/$BUILD_FOLDER jar
  if is_stale "$built/stamp"; then build "$module" "$built/stamp"; fi
  libraries=$(<"$built/libraries")
  for jar in "$root"/{"$module",weir-lang,weir-engine,weir-server}/"$BUILD_FOLDER"/*.jar; do own_jars+=:$jar; done
  own_archives=$built
}
