#!/bin/sh
# All that has to be seen to work on a real GPU. Run it as `make cuda-check`. usage: cuda-check.sh DATA
set -eu

miva=build-cuda/bin/miva
out=build-cuda/check

# This comes first because it fails without a GPU, where the tests below would only skip.
$miva train configs/demo.json --device cuda --out $out/demo --overwrite
OMP_NUM_THREADS=1 build-cuda/bin/miva_tests --gtest_filter='Gpu.*'

$miva prepare configs/benchmark.json --data "$1"
$miva train configs/benchmark.json --device cuda --data "$1" --out $out/benchmark --overwrite
$miva eval $out/benchmark --dev --digest
$miva export $out/benchmark --out $out/model.pt
rm -rf $out/game
$miva simulate --games 1 --out $out/game
$miva encode $out/model.pt $out/game --out $out/inputs.pt
.deps/cuda/bin/python examples/verdicts.py $out/model.pt $out/inputs.pt --device cuda >$out/verdicts.txt
echo "The GPU check passed. Please send us this output, with that of nvidia-smi."
