# shellcheck shell=bash
# Tools that Debian lacks come from conda-forge, into the user's cache folder.

readonly ENVIRONMENTS=${XDG_CACHE_HOME:-$HOME/.cache}/weir

# Takes an environment's name, a command that succeeds once the PATH has the tools, and the packages.
provide() {
  local environment=$ENVIRONMENTS/$1 is_there=$2
  shift 2
  if $is_there; then return; fi
  export PATH=$environment/bin:$PATH
  if ! $is_there && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$environment" --channel conda-forge "$@"
  fi
  if ! $is_there; then
    echo "error: these checks need: $*" >&2
    echo "Put them, or micromamba, on the PATH." >&2
    exit 1
  fi
}

has_python_tools() {
  .ci/has-python && command -v ruff >/dev/null && command -v mypy >/dev/null
}

# Maven would skip the tests of Python, and pass.
provide_python() {
  provide ci-python has_python_tools python=3.12 numpy pandas pyarrow scikit-learn ruff mypy
}
