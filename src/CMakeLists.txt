add_library(miva_warnings INTERFACE)
target_compile_options(miva_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                               -Wno-missing-field-initializers $<$<BOOL:${MIVA_WERROR}>:-Werror>)

function(miva_library name kind sources)
  add_library(miva_${name} ${kind} ${sources})
  target_include_directories(miva_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(miva_${name} PRIVATE $<BUILD_INTERFACE:miva_warnings> ${ARGN})
endfunction()

# A part is left out of its folder's library, and whoever links a program chooses between it and its stand-in.
macro(miva_part name sources)
  miva_library(${name} OBJECT "${sources}" ${ARGN})
  list(APPEND taken ${sources})
endmacro()

# One library for each folder. A layer may use only the layers above it, which `make lint` checks.
function(miva_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  list(REMOVE_ITEM sources ${taken})
  miva_library(${name} STATIC "${sources}" ${ARGN})
endfunction()

set(http hub/http.cpp hub/url.cpp)
file(GLOB_RECURSE video CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} media/*.cpp)
list(REMOVE_ITEM video media/extract.cpp media/media.cpp media/video_on_demand.cpp)
set(taken cli/main.cpp ${http} ${video})
miva_part(without_http hub/without_http.cpp miva_hub)
miva_part(video_on_demand media/video_on_demand.cpp miva_media ${CMAKE_DL_LIBS})
miva_part(collective train/distributed/collective.cpp miva_train torch)
# The network's modules register themselves, and a static library would drop what nothing calls. As a unit of their
# own, they are also quick to rebuild.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     models/encoders/*.cpp models/fusion/*.cpp models/heads/*.cpp models/history/*.cpp)
list(FILTER modules EXCLUDE REGEX "/(hub_model|image_encoder|pretrained)\\.cpp$")
miva_part(modules "${modules}" miva_models torch)
set(MIVA_PARTS miva_modules miva_without_http miva_video_on_demand)
if(MIVA_HTTP)
  miva_part(http "${http}" miva_hub CURL::libcurl)
  list(TRANSFORM MIVA_PARTS REPLACE without_http http)
endif()
set(light_parts ${MIVA_PARTS})
if(MIVA_VIDEO)
  miva_part(video "${video}" miva_media ${OpenCV_LIBS} miva_ffmpeg ${CMAKE_DL_LIBS} Threads::Threads)
  target_compile_definitions(miva_video PRIVATE MIVA_CASCADES="${MIVA_CASCADES}" MIVA_LIBFACEDETECTION="${MIVA_LIBFACEDETECTION}"
                                                MIVA_MEDIAPIPE="${MIVA_MEDIAPIPE}")
  list(TRANSFORM MIVA_PARTS REPLACE video_on_demand video)
endif()
set(MIVA_PARTS ${MIVA_PARTS} PARENT_SCOPE)

miva_layer(base ICU::uc PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
miva_layer(hub PUBLIC miva_base)
miva_layer(data pugixml::pugixml ${ZIP_LIBRARY} PUBLIC miva_hub)
miva_layer(game PUBLIC miva_data)
miva_layer(eval PUBLIC miva_game)
miva_layer(report PUBLIC miva_eval)
miva_layer(models torch miva_sentencepiece ICU::uc OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} PUBLIC miva_game)
miva_layer(media PUBLIC miva_models)
miva_layer(runs torch PUBLIC miva_media)
miva_layer(infer torch PUBLIC miva_runs miva_report)
miva_layer(train torch ${ISAL_LIBRARY} Threads::Threads PUBLIC miva_infer)
miva_layer(llm Threads::Threads PUBLIC miva_train)
miva_layer(cli CLI11::CLI11 PUBLIC miva_llm)

# This links only while all of scoring and reporting does without LibTorch and OpenCV.
add_library(miva_scoring_alone MODULE $<TARGET_OBJECTS:miva_without_http>)
foreach(layer base hub data game eval report)
  target_sources(miva_scoring_alone PRIVATE $<TARGET_OBJECTS:miva_${layer}>)
endforeach()
target_link_libraries(miva_scoring_alone PRIVATE miva_base pugixml::pugixml ${ZIP_LIBRARY})
target_link_options(miva_scoring_alone PRIVATE LINKER:--no-undefined)

# Without these, GCC leaves the kernels' comparisons and square roots scalar.
set_property(SOURCE models/kernels/attention_kernel.cpp models/kernels/int8_weight.cpp models/kernels/row_kernels.cpp
                    models/kernels/simd.cpp
             PROPERTY COMPILE_OPTIONS -O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast)

foreach(header algorithm.h common/error.h context.h rendezvous/store.h transport/device.h)
  file(CONFIGURE OUTPUT stand-ins/gloo/${header} CONTENT "#include \"${PROJECT_SOURCE_DIR}/cmake/gloo_declarations.h\"\n")
endforeach()
target_include_directories(miva_collective SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stand-ins)
target_compile_definitions(miva_collective PRIVATE USE_C10D_GLOO)
if(MIVA_CUDA)
  find_library(NCCL_LIBRARY nccl REQUIRED)
  target_link_libraries(miva_collective PRIVATE ${NCCL_LIBRARY})
  target_compile_definitions(miva_collective PRIVATE MIVA_CUDA USE_C10D_NCCL)
endif()

target_compile_definitions(miva_base PUBLIC MIVA_VERSION="${PROJECT_VERSION}")
target_compile_definitions(miva_models PRIVATE MIVA_BUILD_PYTHON="${MIVA_PYTHON}")
target_include_directories(miva_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_include_directories(miva_data SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_include_directories(miva_train SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})

# The training labels and the test games' hashes are compiled in, so that the program needs no file beside it.
function(miva_embed_text path output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  file(CONFIGURE OUTPUT generated/${output} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
miva_embed_text(${PROJECT_SOURCE_DIR}/data/veracity/labels.jsonl veracity_labels.inc)
miva_embed_text(${PROJECT_SOURCE_DIR}/data/veracity/second-labels.jsonl second_labels.inc)
miva_embed_text(${PROJECT_SOURCE_DIR}/data/claims/claims.jsonl claims.inc)
miva_embed_text(${PROJECT_SOURCE_DIR}/data/benchmark/test-games.jsonl test_games.inc)
target_include_directories(miva_data PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# So are the prompts, the converter to ONNX and the report's page, each as {"name", "text"}.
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
miva_embed(miva_models to_onnx.inc ${CMAKE_CURRENT_SOURCE_DIR}/models/formats/to_onnx.py)
file(GLOB assets CONFIGURE_DEPENDS report/page/*)
miva_embed(miva_report report_assets.inc ${assets})

add_executable(miva cli/main.cpp)
target_link_libraries(miva PRIVATE miva_cli miva_collective ${light_parts} miva_warnings)
if(MIVA_VIDEO)
  # The program loads this only for video, and lends it the layers below. See media/video_on_demand.cpp.
  add_library(miva_video_module MODULE $<TARGET_OBJECTS:miva_video>)
  target_link_libraries(miva_video_module PRIVATE ${OpenCV_LIBS} miva_ffmpeg fmt::fmt ${CMAKE_DL_LIBS} Threads::Threads)
  target_link_options(miva_video_module PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(miva_video_module PROPERTIES PREFIX "" OUTPUT_NAME video INSTALL_RPATH_USE_LINK_PATH ON
                                                     LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/miva)
  set_target_properties(miva PROPERTIES ENABLE_EXPORTS ON LINK_LIBRARY_OVERRIDE
                                        "WHOLE_ARCHIVE,miva_base,miva_hub,miva_data,miva_game,miva_models,miva_media")
  add_dependencies(miva miva_video_module)
  install(TARGETS miva_video_module LIBRARY DESTINATION lib/miva)
endif()

# The same with the GRU of docs/extending.md, for the tests and `make ablations`, unless it has been added above.
add_executable(miva_with_gru EXCLUDE_FROM_ALL cli/main.cpp)
if(NOT "models/history/gru.cpp" IN_LIST modules)
  target_sources(miva_with_gru PRIVATE ${PROJECT_SOURCE_DIR}/examples/gru.cpp)
endif()
target_link_libraries(miva_with_gru PRIVATE miva_cli miva_collective ${MIVA_PARTS} miva_warnings torch)

# The installed library. It shows only include/miva, so its users need none of our dependencies' headers.
add_library(miva_api SHARED api/miva.cpp)
add_library(miva::miva ALIAS miva_api)
target_include_directories(miva_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(miva_api INTERFACE cxx_std_17)
target_link_libraries(miva_api PRIVATE miva_infer ${light_parts} miva_warnings)
target_link_options(miva_api PRIVATE LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(miva_api PROPERTIES OUTPUT_NAME miva EXPORT_NAME miva VERSION ${PROJECT_VERSION} SOVERSION 0)
add_dependencies(miva miva_api)
