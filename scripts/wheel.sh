#!/bin/bash
# Builds a wheel that needs only PyTorch beside it, without root. Run it through `make`.
# usage: wheel.sh PYTHON TORCH FOLDER [OPTION FOR PIP]...
# TORCH is a version such as 2.11, or "newest". If it is empty, the one that PYTHON has counts, or else the newest.
set -euo pipefail

python=$1 torch=$2 out=$3
shift 3
libraries=$PWD/.deps/wheel
if [ -z "$torch" ]; then
  torch=$("$python" -c 'import torch; print(*torch.__version__.split(".")[:2], sep=".")' 2>/dev/null || echo newest)
fi
work=$PWD/build-wheel/$("$python" -c 'import sys; print(sys.implementation.cache_tag)')-torch-$torch

# Of PyTorch, the build needs only the headers and two libraries, and so none of its CUDA packages.
"$python" -m venv --without-pip "$work/venv"
export PATH=$work/venv/bin:$PATH:$libraries/bin
pip() { "$libraries/bin/python" -m pip --python "$work/venv/bin/python" --disable-pip-version-check "$@"; }
pip install --quiet 'scikit-build-core~=1.2' 'nanobind~=3.1' 'auditwheel~=6.4' 'cmake~=4.0' ninja patchelf setuptools wheel
pip install --quiet --no-deps --upgrade "$([ "$torch" = newest ] && echo torch || echo "torch==$torch.*")"
export CXX=$libraries/bin/x86_64-conda-linux-gnu-g++ CC=$libraries/bin/x86_64-conda-linux-gnu-gcc
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_GENERATOR=Ninja

# conda-forge's SentencePiece would bring protobuf, Abseil and a newer C++ runtime. Its makers' source needs none.
pieces=$libraries/sentencepiece
if [ ! -f "$pieces/lib/libsentencepiece.a" ]; then
  pip download --quiet --no-deps --no-build-isolation --no-binary sentencepiece --dest "$pieces" sentencepiece==0.2.1
  tar --extract --file "$pieces"/sentencepiece-*.tar.gz --directory "$pieces" --strip-components 1
  cmake -S "$pieces/sentencepiece" -B "$pieces/build" --log-level=ERROR -Wno-deprecated -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O2 -DNDEBUG -fPIC" -DSPM_ENABLE_SHARED=OFF -DSPM_ENABLE_TCMALLOC=OFF
  cmake --build "$pieces/build" --target sentencepiece-static sentencepiece_train-static
  install -D -t "$pieces/include" "$pieces"/sentencepiece/src/sentencepiece_{processor,trainer}.h
  install -D -t "$pieces/lib" "$pieces"/build/src/libsentencepiece{_train,}.a
fi

# Debian's Python.h includes a file from /usr/include, where this compiler does not look.
rm -rf "$work/raw"
CMAKE_PREFIX_PATH=$pieces:$libraries CXXFLAGS="-idirafter /usr/include" LDFLAGS=-Wl,--allow-shlib-undefined \
  pip wheel . --verbose --no-deps --no-build-isolation --wheel-dir "$work/raw" --config-settings build-dir="$work/cmake" "$@"
rm -f "$out"/miva-*.whl # so that the pattern names one
auditwheel repair "$work"/raw/*.whl --ldpaths "$libraries/lib" --wheel-dir "$out" \
  --exclude libtorch_cpu.so --exclude libc10.so --exclude libgomp.so.1
