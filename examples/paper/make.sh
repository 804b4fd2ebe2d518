#!/usr/bin/env bash
# From a corpus to a PDF with a table and a figure. It needs semsweep and pdflatex.
#
#   examples/paper/make.sh FOLDER SIMLEX MEN WORDSIM CORPUS_FILE...
set -euo pipefail

folder=${1:?the folder to work in} here=$(dirname "$(realpath "$0")")
: "${5:?SimLex-999, MEN, WordSim-353 and at least one corpus file}"
mkdir -p "$folder/corpus"
ln -sf "$(realpath "$2")" "$folder/simlex.txt"
ln -sf "$(realpath "$3")" "$folder/men.txt"
ln -sf "$(realpath "$4")" "$folder/ws353.txt"
for file in "${@:5}"; do ln -sf "$(realpath "$file")" "$folder/corpus/"; done
cp "$here/study.toml" "$here/paper.tex" "$folder"
cd "$folder"

semsweep run study.toml
semsweep table study --on men --where max_tokens=false --format latex > table.tex
semsweep plot study --on men --x max_tokens --best -o curve.pdf
# The second run knows the numbers of the tables.
for _ in 1 2; do pdflatex -halt-on-error -interaction=batchmode paper; done
echo "Wrote $folder/paper.pdf"
