#!/usr/bin/env bash
# Runs the real BOINC client, offline, over the workunits, and prints its tasks per hour. Each result is checked
# against NAME.result.sah where that lies beside NAME.wu. It needs boinc and mbtool in PATH, and these are optional:
#   ROUNDS=4  TASKS_PER_GPU=<the installer's choice>  PLAN_CLASS=opencl_nvidia_SoG  TIME_LIMIT=600
set -euo pipefail
(($# >= 1)) || { echo "usage: $0 WORKUNIT..." >&2 && exit 2; }

# Nobody sends this client commands, so even loopback can stay down.
if [[ ${1} != --isolated ]]; then
  isolate=(unshare --net)
  "${isolate[@]}" true 2>/dev/null || isolate+=(--map-root-user)
  exec "${isolate[@]}" bash "$0" --isolated "$@"
fi
shift

queue=()
for ((round = 0; round < ${ROUNDS:-4}; ++round)); do queue+=("$@"); done
folder=$(mktemp -d)
project=$folder/projects/127.0.0.1_sah
client=
trap '[[ -z $client ]] || { kill "$client" && wait "$client"; } 2>/dev/null; rm -rf "$folder"' EXIT

bash "$(dirname "$0")/lay_out_client.sh" "$folder" "${PLAN_CLASS-opencl_nvidia_SoG}" "${queue[@]}"
mbtool install --boinc-dir "$folder" ${TASKS_PER_GPU:+--tasks-per-gpu "$TASKS_PER_GPU"} | grep version
# A volunteer's project folder holds compiled kernels from the first task on.
mkdir "$folder/warm"
ln -s "$project/multibeam_cache" "$folder/warm/multibeam"
mkdir "$project/multibeam_cache"
XDG_CACHE_HOME=$folder/warm "$project/multibeam" -v 0 -o "$folder/warm" "$@" >/dev/null

boinc --dir "$folder" --no_gui_rpc >"$folder/log" 2>&1 &
client=$!
await() {
  until (($(grep -c "$1" "$folder/log") >= $2)); do
    if ((SECONDS > deadline)) || ! kill -0 "$client"; then tail -n 40 "$folder/log" >&2 && exit 1; fi
    sleep 0.1
  done
}
deadline=$((SECONDS + ${TIME_LIMIT:-600}))
await 'Starting task' 1
start=$(date +%s%3N)
await 'Computation for task .* finished' ${#queue[@]}
milliseconds=$(($(date +%s%3N) - start))

wrong=0
for index in "${!queue[@]}"; do
  result=$project/out$((index + 1)) reference=${queue[index]%.wu}.result.sah
  [[ -f $reference ]] || reference=$result
  mbtool compare "$reference" "$result" >/dev/null || { wrong=$((wrong + 1)) && echo "wrong: ${queue[index]}"; }
done
grep -m 1 'OpenCL: ' "$folder/log" || true
echo "${#queue[@]} tasks in $milliseconds ms: $((${#queue[@]} * 3600000 / milliseconds)) tasks per hour, $wrong wrong"
((wrong == 0))
