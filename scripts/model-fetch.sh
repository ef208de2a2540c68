#!/usr/bin/env bash
# model-fetch.sh MODEL FILE: downloads a model from Hugging Face, and leaves it in FILE as GGUF.
set -euo pipefail
. scripts/lib.sh
model=$1 file=$2

case $model in
/* | .* | */..*) die "there is no file $model." ;;
*/*/*.gguf) repository=$(cut -d/ -f1,2 <<<"$model") wanted=("${model#*/*/}") ;;
*.gguf | */*/*) die "there is no file $model. For one on Hugging Face, write OWNER/REPOSITORY/FILE.gguf." ;;
*/*) repository=$model wanted=(config.json tokenizer.json tokenizer_config.json model.safetensors) ;;
*) die "MODEL must be a .gguf file, OWNER/REPOSITORY/FILE.gguf, or a SmolLM2 repository on Hugging Face." ;;
esac

tools=.tools/model-tools
if [ ! -f "$tools/installed" ]; then
  scripts/install-python-tools.sh "$tools" gguf==0.19.0 huggingface_hub==2.8.0
  touch "$tools/installed"
fi

say "Downloading $model."
download=$file.download
"$tools/bin/hf" download --quiet "$repository" "${wanted[@]}" --local-dir "$download" >/dev/null ||
  die "could not download $model. Check the name, or set MODEL to a .gguf file."
if [[ $model == *.gguf ]]; then
  mv "$download/${wanted[0]}" "$file"
else
  say "Converting it to GGUF."
  "$tools/bin/python" scripts/model_to_gguf.py "$download" "$download/model.gguf"
  mv "$download/model.gguf" "$file"
fi
rm -r "$download"
