add_library(miva_warnings INTERFACE)
target_compile_options(miva_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                               -Wno-missing-field-initializers $<$<BOOL:${MIVA_WERROR}>:-Werror>)

# One library for each folder. A layer may use only the layers above it, which `make lint` checks.
function(miva_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/mpi_ranks.cpp$")
  add_library(miva_${name} STATIC ${sources})
  target_include_directories(miva_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(miva_${name} PRIVATE $<BUILD_INTERFACE:miva_warnings> ${ARGN})
endfunction()

miva_layer(base $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}> PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
miva_layer(hub CURL::libcurl PUBLIC miva_base)
miva_layer(data PUBLIC miva_hub)
miva_layer(game PUBLIC miva_data)
miva_layer(eval PUBLIC miva_game)
miva_layer(report PUBLIC miva_eval)
miva_layer(models torch miva_sentencepiece OpenMP::OpenMP_CXX PUBLIC miva_game)
miva_layer(media ${OpenCV_LIBS} ${CMAKE_DL_LIBS} Threads::Threads PUBLIC miva_models)
miva_layer(runs torch PUBLIC miva_media)
miva_layer(infer torch PUBLIC miva_runs miva_report)
miva_layer(train torch Crc32c::crc32c ${CMAKE_DL_LIBS} Threads::Threads PUBLIC miva_infer)
miva_layer(llm Threads::Threads PUBLIC miva_train)

# This links only while all of scoring and reporting does without LibTorch and OpenCV.
file(CONFIGURE OUTPUT generated/nothing.cpp CONTENT "")
add_library(miva_scoring_alone MODULE ${CMAKE_CURRENT_BINARY_DIR}/generated/nothing.cpp)
target_link_libraries(miva_scoring_alone PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,miva_report,miva_eval,miva_game,miva_data,miva_hub,miva_base>")
set_target_properties(miva_scoring_alone PROPERTIES LINK_OPTIONS LINKER:--no-undefined LINK_LIBRARY_OVERRIDE
                      "WHOLE_ARCHIVE;miva_eval;miva_game;miva_data;miva_hub;miva_base")

# Without these, GCC leaves the kernels' comparisons and square roots scalar.
set_property(SOURCE models/kernels/attention_kernel.cpp models/kernels/row_kernels.cpp models/kernels/simd.cpp
             PROPERTY COMPILE_OPTIONS -O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast)

if(MIVA_CUDA)
  find_library(NCCL_LIBRARY nccl REQUIRED)
  target_link_libraries(miva_train PRIVATE ${NCCL_LIBRARY})
  set_property(SOURCE models/device.cpp train/distributed/nccl_ranks.cpp PROPERTY COMPILE_DEFINITIONS MIVA_CUDA USE_C10D_NCCL)
endif()

target_compile_definitions(miva_base PUBLIC MIVA_VERSION="${PROJECT_VERSION}")
target_include_directories(miva_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(miva_media PRIVATE MIVA_CASCADES="${MIVA_CASCADES}"
                                               MIVA_LIBFACEDETECTION="${MIVA_LIBFACEDETECTION}")

# The training labels and the test games' hashes are compiled in, so that the program needs no file beside it.
function(miva_embed_text path output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  file(CONFIGURE OUTPUT generated/${output} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
miva_embed_text(${PROJECT_SOURCE_DIR}/data/veracity/labels.jsonl veracity_labels.inc)
miva_embed_text(${PROJECT_SOURCE_DIR}/data/benchmark/test-games.jsonl test_games.inc)
target_include_directories(miva_data PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# So are the prompts and the report's style and script, each as {"name", "text"}.
function(miva_embed target output)
  set(entries "")
  foreach(path ${ARGN})
    file(READ ${path} text)
    cmake_path(GET path FILENAME name)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT generated/${output} CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
file(GLOB prompts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/prompts/*.txt)
miva_embed(miva_llm prompts.inc ${prompts})
miva_embed(miva_report report_assets.inc ${CMAKE_CURRENT_SOURCE_DIR}/report/report.css ${CMAKE_CURRENT_SOURCE_DIR}/report/viewer.js)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(miva ${commands})
target_link_libraries(miva PRIVATE miva_llm miva_warnings CLI11::CLI11)

if(MPI_FOUND)
  add_library(miva_mpi MODULE train/distributed/mpi_ranks.cpp)
  target_link_libraries(miva_mpi PRIVATE miva_base miva_warnings torch MPI::MPI_CXX)
  set_target_properties(miva_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(miva miva_mpi)
  install(TARGETS miva_mpi LIBRARY DESTINATION lib)
endif()

# The installed library. It shows only include/miva, so its users need none of our dependencies' headers.
add_library(miva_api SHARED api/miva.cpp)
add_library(miva::miva ALIAS miva_api)
target_include_directories(miva_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(miva_api INTERFACE cxx_std_17)
target_link_libraries(miva_api PRIVATE miva_infer miva_warnings)
target_link_options(miva_api PRIVATE LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(miva_api PROPERTIES OUTPUT_NAME miva EXPORT_NAME miva VERSION ${PROJECT_VERSION} SOVERSION 0)
add_dependencies(miva miva_api)
