#!/usr/bin/env bash
# The two steps of Milajevs (2018): the whole grid with the cheap operators, and then all ten on the spaces chosen.
#
#   examples/two-steps.sh 'CORPUS/*.conllu.gz' KS14_FILE GS11_FILE
#
# The corpus must be parsed. The sweep files and the database are written to the current folder. SEMSWEEP names the
# program, if it is not on the PATH.
set -euo pipefail
corpus=${1:?a quoted pattern of CoNLL-U files} ks14=${2:?the KS14 file} gs11=${3:?the GS11 file}
semsweep=${SEMSWEEP:-semsweep}

quoted() {
    local text=${1//\\/\\\\}
    echo "\"${text//\"/\\\"}\""
}

inputs="[corpora.parsed]
files = $(quoted "$corpus")

[datasets]
ks14 = $(quoted "$ks14")
gs11 = $(quoted "$gs11")
"

cat >cheap.toml <<END
$inputs
[[grid]]
boundary = "document"
dimensionality = [1000, 2000, 3000, 5000, 10000, 20000, 30000, 40000, 50000]
discr = ["pmi", "cpmi", "spmi", "scpmi"]
freq = ["1", "n", "logn"]
neg = [0.2, 0.5, 0.7, 1, 1.4, 2, 5, 7]
cds = ["global", 1, 0.75]
similarity = ["cos", "correlation", "inner_product"]
operator = ["head", "add", "mult", "kron"]
END
"$semsweep" run cheap.toml >&2

# One space for each dimensionality, good for adding and for multiplying. Its block then gets every operator.
operators='"head", "add", "mult", "kron", "relational", "copy-object", "copy-subject", '
operators+='"frobenius-add", "frobenius-mult", "frobenius-outer"'
{
    echo "$inputs"
    "$semsweep" select cheap --on ks14:add+gs11:add+ks14:mult+gs11:mult --method heuristics --format toml |
        sed "s/^operator = .*/operator = [$operators]/"
} >operators.toml
"$semsweep" run operators.toml >&2

"$semsweep" select operators --on ks14 --by dimensionality,operator --where dimensionality=3000,50000
