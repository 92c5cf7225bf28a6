# The parsers alone, under libFuzzer and the sanitizers. These need Clang, so this is a project of its own.
cmake_minimum_required(VERSION 3.25)
project(miva_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Torch REQUIRED)
find_package(fmt REQUIRED)
find_library(ICONV_LIBRARY iconv REQUIRED)

set(sources base/context base/csv base/encoding base/fields base/files base/json base/progress base/text data/clock data/labels
            data/limits data/formats/npy data/schema data/formats/sheet data/formats/transcript models/formats/safetensors)
list(TRANSFORM sources REPLACE "(.+)" "../../src/\\1.cpp")
add_executable(miva_fuzz parsers.cpp ${sources})
target_include_directories(miva_fuzz PRIVATE .. ../../src)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(miva_fuzz PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(miva_fuzz PRIVATE ${sanitizers} LINKER:--allow-shlib-undefined)
target_link_libraries(miva_fuzz PRIVATE torch fmt::fmt ${ICONV_LIBRARY})
