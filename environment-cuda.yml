# Everything that builds, runs and tests miva on NVIDIA GPUs. `make cuda` installs it into .deps/cuda (12 GB).
name: miva-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
  - nccl
  # Libraries
  - libtorch=2.10.0=cuda129_mkl*
  - libopencv=4.13.0=headless*
  - ffmpeg=8
  - libsentencepiece=0.2.1
  - nlohmann_json=3.12.0
  - cli11=2.7
  - fmt=12.1
  - libcurl=8.23
  - isa-l=2.32
  - xxhash=0.8
  - icu=78
  - libzip=1.12
  - pugixml=1.15
  - openmpi=5.0 # for its launcher alone
  - pip # for the face detector and the landmark models
  # Tests, and the independent references that they compare with
  - gtest=1.18
  - cpp-httplib=0.43
  - python=3.13 # the one for which this PyTorch solves with CUDA 12
  - pytorch=2.10.0=cuda129_mkl*
  - transformers=5.9
  - sentencepiece=0.2.1
  - protobuf=6.33
  - scikit-learn=1.9
  - pandas=3.0
  - onnx=1.20
  - onnxruntime=1.24=*cpu
  - tensorboard=2.20
  - setuptools=80 # TensorBoard 2.20 imports its pkg_resources
