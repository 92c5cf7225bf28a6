find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
if(MIVA_PYTHON_PACKAGE)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

if(SKBUILD)
  include(${CMAKE_CURRENT_LIST_DIR}/pip_torch.cmake)
else()
  find_package(Torch REQUIRED)
  find_package(fmt 9 REQUIRED)
endif()
if(Torch_VERSION VERSION_LESS 2.10)
  message(FATAL_ERROR "miva needs PyTorch or LibTorch 2.10 or later, and found ${Torch_VERSION}; install a newer one")
endif()
if(MIVA_CUDA AND NOT TARGET torch_cuda)
  message(FATAL_ERROR "MIVA_CUDA is on and this LibTorch has no CUDA; set CMAKE_PREFIX_PATH to one that has")
endif()

# All that is missing is named at once, each with its Debian package.
set(missing "")
macro(miva_needs found name package)
  if(NOT ${found})
    string(APPEND missing "  ${name}: apt-get install ${package}\n")
  endif()
endmacro()

find_package(nlohmann_json 3.11 QUIET)
miva_needs(nlohmann_json_FOUND "nlohmann-json 3.11" nlohmann-json3-dev)
find_package(CLI11 2.1 QUIET)
miva_needs(CLI11_FOUND "CLI11 2.1" libcli11-dev)
find_package(ICU 70 QUIET COMPONENTS uc)
miva_needs(ICU_FOUND "ICU 70" libicu-dev)
find_package(pugixml QUIET)
miva_needs(pugixml_FOUND pugixml libpugixml-dev)
find_path(XXHASH_INCLUDE_DIR xxhash.h) # the header alone
miva_needs(XXHASH_INCLUDE_DIR xxHash libxxhash-dev)

# These ship no CMake package that works everywhere.
find_path(ZIP_INCLUDE_DIR zip.h)
find_library(ZIP_LIBRARY zip)
miva_needs(ZIP_INCLUDE_DIR libzip libzip-dev)
find_path(ISAL_INCLUDE_DIR isa-l/crc.h)
find_library(ISAL_LIBRARY isal)
miva_needs(ISAL_INCLUDE_DIR ISA-L libisal-dev)
find_path(SENTENCEPIECE_INCLUDE_DIR sentencepiece_processor.h)
find_library(SENTENCEPIECE_LIBRARY sentencepiece)
find_library(SENTENCEPIECE_TRAIN_LIBRARY sentencepiece_train)
miva_needs(SENTENCEPIECE_INCLUDE_DIR SentencePiece libsentencepiece-dev)

if(MIVA_HTTP)
  find_package(CURL 7.86 QUIET)
  miva_needs(CURL_FOUND "libcurl 7.86 (or set MIVA_HTTP=OFF)" libcurl4-openssl-dev)
endif()
if(MIVA_VIDEO)
  find_package(OpenCV 4.8 QUIET COMPONENTS core imgproc imgcodecs videoio video objdetect)
  miva_needs(OpenCV_FOUND "OpenCV 4.8, as in Debian 13 (or set MIVA_VIDEO=OFF)" libopencv-dev)
endif()
if(missing)
  message(FATAL_ERROR "miva needs libraries that were not found. Install them, or name their folder in CMAKE_PREFIX_PATH:\n"
                      "${missing}")
endif()

add_library(miva_sentencepiece INTERFACE)
target_include_directories(miva_sentencepiece SYSTEM INTERFACE ${SENTENCEPIECE_INCLUDE_DIR})
target_link_libraries(miva_sentencepiece INTERFACE ${SENTENCEPIECE_TRAIN_LIBRARY} ${SENTENCEPIECE_LIBRARY})



# Where the face detectors that need no download are looked for. Environment variables of the same names override both.
set(MIVA_CASCADES ${OpenCV_INSTALL_PATH}/share/opencv4/haarcascades CACHE PATH "OpenCV's cascades")
set(MIVA_LIBFACEDETECTION ${PROJECT_SOURCE_DIR}/.deps/yuface/yuface/libfacedetection.so
    CACHE FILEPATH "The library in the yuface package")
