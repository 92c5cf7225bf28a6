# Everything that builds, runs and tests miva on a CPU. `make` installs it into .deps/env.
name: miva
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
  # Libraries
  - libtorch=2.10.0=cpu_mkl*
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
  # The Python package
  - nanobind=2.12
  - certifi
  - tqdm=4
  - onnx=1.21
  # Tests, and the independent references that they compare with
  - gtest=1.18
  - pytest=9.1
  - pandas=3.0
  - matplotlib-base=3.11
  - nbclient=0.11
  - ipykernel=7.4
  - cpp-httplib=0.43
  - python=3.11
  - pytorch=2.10.0=cpu_mkl*
  - transformers=5.17
  - sentencepiece=0.2.1
  - protobuf=6.33
  - scikit-learn=1.9
  - timm=1.0
  - onnxruntime=1.26=*cpu
  - tensorboard=2.20
  - setuptools=80 # TensorBoard 2.20 imports its pkg_resources
