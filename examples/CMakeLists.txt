# Builds against an installed miva: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.18)
project(miva_examples LANGUAGES CXX)

find_package(miva REQUIRED)
find_package(Threads REQUIRED)

add_executable(two_tables two_tables.cpp)
target_link_libraries(two_tables PRIVATE miva::miva Threads::Threads)
