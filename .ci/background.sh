# Sourced by the steps that run servers: a scratch directory, and background jobs that end with the script.
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

# await FILE LOG: waits for the last job started to make the file.
await() {
  local job=$! deadline=$((SECONDS + 180))
  until [[ -f $1 ]]; do
    if ! kill -0 "$job" 2>/dev/null || ((SECONDS > deadline)); then
      echo "$1 did not appear" >&2
      cat "$2" >&2
      return 1
    fi
    sleep 0.1
  done
}

# commands_in: the shell blocks of the Markdown on standard input.
commands_in() { awk '/^```/ { inside = ($0 == "```sh"); next } inside'; }

# section FILE HEADING: the text under one second-level heading.
section() { awk -v wanted="## $2" '/^## / { inside = ($0 == wanted) } inside' "$1"; }
