#!/usr/bin/env bash
# model.sh MODEL PORT: serves a model on loopback with llama.cpp, until it is interrupted.
# MODEL is a .gguf file, OWNER/REPOSITORY/FILE.gguf on Hugging Face, or a SmolLM2 repository there.
set -euo pipefail
. scripts/lib.sh
model=$1 port=$2

server=llama-server
if ! has "$server"; then
  server=.tools/llama.cpp/bin/llama-server
  if [ ! -x "$server" ]; then
    has micromamba || die "llama-server is not on PATH. Install llama.cpp (brew install llama.cpp, or a release from github.com/ggml-org/llama.cpp), or micromamba, and run this again."
    say "Installing llama.cpp from conda-forge."
    micromamba create --yes --quiet --prefix "$PWD/.tools/llama.cpp" --override-channels --channel conda-forge llama.cpp >&2
  fi
fi

file=$model
if [ ! -f "$file" ]; then
  file=.tools/models/${model%.gguf}.gguf
  [ -f "$file" ] || scripts/model-fetch.sh "$model" "$file"
fi

name=$(basename "$file" .gguf) log=.tools/llama-server.log
mkdir -p .tools
: >"$log"
"$server" --model "$file" --alias "$name" --host 127.0.0.1 --port "$port" --ctx-size 4096 --parallel 1 >"$log" 2>&1 &
pid=$!
trap 'kill "$pid" 2>/dev/null; wait' EXIT
trap 'exit 0' INT TERM

# Its own log is asked rather than the port, on which another server may be answering.
until grep -q 'listening on http' "$log"; do
  kill -0 "$pid" 2>/dev/null || die "llama-server stopped; if port $port is taken, set MODEL_PORT. Its log ends:"$'\n'"$(tail -n 5 "$log")"
  sleep 1
done
say "$name is running as process $pid; Ctrl-C stops it. In another terminal:"
printf 'export DARN_LLM_URL=http://127.0.0.1:%s/v1 DARN_LLM_MODEL=%q\n' "$port" "$name"
wait "$pid"
