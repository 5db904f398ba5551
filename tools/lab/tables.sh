# shellcheck shell=bash
# Shared by the scripts that make Markdown tables from weftsim's JSON.
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

# These scripts run a simulation on each core.
export WEFTSIM_THREADS=${WEFTSIM_THREADS:-1}

# Sets $weftsim to $WEFTSIM, which may name an installed copy, or else builds the program.
find_weftsim() {
  [[ -n ${WEFTSIM:-} ]] || build_program
  weftsim=${WEFTSIM:-$root/build/weftsim}
}

# Prints a folder for simulated results, which is another one whenever they could be different.
results_folder() {
  local digest
  digest=$(cat "$(ldd "$weftsim" | sed -n 's/.*libweftsim.so => \(.*\) (.*/\1/p')" \
    "$root"/configs/{gpus,systems}/* "$root"/workloads/listings/* | sha256sum)
  mkdir -p "$root/build/results/${digest:0:16}"
  echo "$root/build/results/${digest:0:16}"
}

# simulate_measured FILE RESULTS [PATTERN]: prints `compare`'s rows for the cases whose names match
# the regular expression. Each has its own process, and is kept in the folder RESULTS.
simulate_measured() {
  local folder names
  folder=$2/$(sha256sum <"$1" | cut -c 1-16)
  mkdir -p "$folder"
  mapfile -t names < <(jq -r --arg pattern "${3:-}" '.cases[].name | select(test($pattern))' "$1")
  for name in "${names[@]}"; do
    [[ -f $folder/$name ]] || printf '%s\0' --only "$name" --json "$folder/$name"
  done | xargs -0 -r -n 4 -P "${JOBS:-$(nproc)}" "$weftsim" compare "$1" >/dev/null
  (cd "$folder" && jq -s '[.[].cases[]]' "${names[@]}")
}

# table JQ_ARGUMENT... PROGRAM: runs jq without input, with these definitions.
table() {
  # shellcheck disable=SC2016 # The variables are jq's.
  local definitions='
    def digits: if . == 0 then "0" elif . >= 999.5 then round | tostring | gsub("(?<=\\d)(?=(\\d{3})+$)(?<d>\\d)"; ",\(.d)")
      else pow(10; 2 - (log10 | floor)) as $scale | . * $scale | round / $scale | tostring end;
    def time: if . >= 0.9995 then "\(digits) s" elif . >= 0.0009995 then "\(. * 1e3 | digits) ms"
      elif . >= 9.995e-7 then "\(. * 1e6 | digits) µs" else "\(. * 1e9 | digits) ns" end;
    def percent: "\(. * 100 | digits)%";
    def error: (. * 10 | round / 10 + 0) as $e | "\(if $e > 0 then "+" else "" end)\($e)%";
    def row: "| \(join(" | ")) |";
    def heading: row, "|---|\(.[1:] | map("--:|") | add)";'
  jq -nr "${@:1:$#-1}" "$definitions ${*: -1}"
}

# replace_table PAGE NAME: puts standard input between the page's two markers for NAME.
replace_table() {
  local text page
  text=$(cat)
  page=$(TEXT=$text awk -v start="<!-- $2 -->" -v end="<!-- /$2 -->" '
    $0 == end { skipping = 0 }
    !skipping { print }
    $0 == start { print ENVIRON["TEXT"]; skipping = 1 }' "$1")
  printf '%s\n' "$page" >"$1"
  printf '%s\n\n' "$text"
}
