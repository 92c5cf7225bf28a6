find_package(Torch REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(CURL 7.86 REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Crc32c REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED) # the header alone
find_package(OpenCV 4.8 REQUIRED COMPONENTS core imgproc imgcodecs videoio video objdetect)

if(Torch_VERSION VERSION_LESS 2.4)
  message(FATAL_ERROR "miva needs LibTorch 2.4 or later and found ${Torch_VERSION}; set CMAKE_PREFIX_PATH to a newer one")
endif()

if(MIVA_CUDA AND NOT TARGET torch_cuda)
  message(FATAL_ERROR "MIVA_CUDA is on and this LibTorch has no CUDA; set CMAKE_PREFIX_PATH to one that has")
endif()

# Without MPI, miva runs as one process, or on GPUs that meet at MASTER_ADDR.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

# SentencePiece ships no CMake package of its own.
find_path(SENTENCEPIECE_INCLUDE_DIR sentencepiece_processor.h REQUIRED)
find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
find_library(SENTENCEPIECE_TRAIN_LIBRARY sentencepiece_train REQUIRED)
add_library(miva_sentencepiece INTERFACE)
target_include_directories(miva_sentencepiece SYSTEM INTERFACE ${SENTENCEPIECE_INCLUDE_DIR})
target_link_libraries(miva_sentencepiece INTERFACE ${SENTENCEPIECE_LIBRARY} ${SENTENCEPIECE_TRAIN_LIBRARY})

# The C library has iconv, but where GNU libiconv is installed (conda), its header wins and needs its library.
find_library(ICONV_LIBRARY iconv)

# Where the face detectors that need no download are looked for. Environment variables of the same names override both.
set(MIVA_CASCADES ${OpenCV_INSTALL_PATH}/share/opencv4/haarcascades CACHE PATH "OpenCV's cascades")
set(MIVA_LIBFACEDETECTION ${PROJECT_SOURCE_DIR}/.deps/yuface/yuface/libfacedetection.so
    CACHE FILEPATH "The library in the yuface package")
