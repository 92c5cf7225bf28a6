#!/bin/sh
# Builds and runs the fuzzer; `make fuzz` calls it. A failing input is left in build-fuzz. usage: run.sh SECONDS
set -eu

environment=$PWD/.deps/env
PATH=$environment/bin:$PATH
cmake -S tests/fuzz -B build-fuzz -G Ninja --log-level=ERROR -DCMAKE_PREFIX_PATH="$environment" \
  -DCMAKE_CXX_COMPILER="$PWD/.deps/lint/bin/clang++" -DCMAKE_BUILD_RPATH="$environment/lib" \
  -DCMAKE_CXX_FLAGS="--gcc-toolchain=$environment --sysroot=$environment/x86_64-conda-linux-gnu/sysroot"
cmake --build build-fuzz --parallel "$(nproc)"
cd build-fuzz
mkdir -p corpus
ASAN_OPTIONS=detect_leaks=0 ./miva_fuzz -max_total_time="$1" -max_len=600 -timeout=5 corpus
