cmake_minimum_required(VERSION 3.25)
project(miva VERSION 0.1.0 DESCRIPTION "A trainable baseline for lies in social deduction games" LANGUAGES CXX)

option(MIVA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MIVA_WERROR "Treat compiler warnings in the source as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

include(cmake/dependencies.cmake)
add_subdirectory(src)

if(MIVA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
