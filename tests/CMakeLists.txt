if(NOT MIVA_VIDEO OR NOT MIVA_HTTP)
  message(FATAL_ERROR "The tests need MIVA_VIDEO and MIVA_HTTP; turn those on, or MIVA_TESTS off")
endif()
find_package(GTest REQUIRED)
find_program(MIVA_MPIRUN mpirun REQUIRED DOC "Open MPI's launcher")
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED) # the header alone: its package adds TLS and compression
include(GoogleTest)

find_program(MIVA_PYTHON python3 DOC "A Python with transformers and scikit-learn, which the tests compare with")
find_program(MIVA_FFMPEG ffmpeg DOC "Makes the rotated and variable-rate test videos")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(miva_tests ${sources})
# In a unity build, each folder of tests is one unit.
set_property(TARGET miva_tests PROPERTY UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
endforeach()
target_include_directories(miva_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(miva_tests SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(miva_tests PRIVATE miva_llm miva_collective ${MIVA_PARTS} miva::miva torch ${OpenCV_LIBS}
                                         Threads::Threads GTest::gmock GTest::gtest_main)
target_compile_options(miva_tests PRIVATE -O0) # the tests take far longer to compile than to run
target_compile_definitions(miva_tests PRIVATE MIVA_SOURCE="${PROJECT_SOURCE_DIR}" MIVA_PROGRAM="$<TARGET_FILE:miva>"
                                              MIVA_PYTHON="${MIVA_PYTHON}" MIVA_FFMPEG="${MIVA_FFMPEG}"
                                              MIVA_WITH_GRU="$<TARGET_FILE:miva_with_gru>"
                                              MIVA_MPIRUN="${MIVA_MPIRUN}" MIVA_BUILD="${PROJECT_BINARY_DIR}"
                                              MIVA_CMAKE="${CMAKE_COMMAND}" MIVA_COMPILER="${CMAKE_CXX_COMPILER}")
if(MIVA_CUDA)
  set_property(SOURCE models/image_encoder_test.cpp train/gpu_test.cpp PROPERTY COMPILE_DEFINITIONS MIVA_CUDA)
endif()
# What MIVA_VIDEO=OFF and MIVA_HTTP=OFF would build.
add_executable(miva_text_only ../src/cli/main.cpp)
target_link_libraries(miva_text_only PRIVATE miva_cli miva_collective miva_modules miva_without_http miva_video_on_demand)
add_dependencies(miva_tests miva miva_text_only miva_with_gru miva_bench)

# Tests run side by side, so each gets one thread.
gtest_discover_tests(miva_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
                     PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1 TIMEOUT 1800)

# The kernels again, with the narrower vectors of other CPUs.
foreach(instructions avx2 default)
  add_test(NAME Kernels.${instructions} COMMAND miva_tests --gtest_filter=Kernels.*)
  set_tests_properties(Kernels.${instructions} PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;ATEN_CPU_CAPABILITY=${instructions}")
endforeach()

if(MIVA_PYTHON_PACKAGE)
  file(GLOB scripts CONFIGURE_DEPENDS python/test_*.py)
  foreach(script ${scripts})
    cmake_path(GET script STEM name)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest --quiet ${script})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "OMP_NUM_THREADS=1;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()
