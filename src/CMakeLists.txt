add_library(miva_warnings INTERFACE)
target_compile_options(miva_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                               -Wno-missing-field-initializers $<$<BOOL:${MIVA_WERROR}>:-Werror>)

# One library for each folder. A layer may use only the layers above it, which `make lint` checks.
function(miva_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(miva_${name} STATIC ${sources})
  target_include_directories(miva_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(miva_${name} PRIVATE $<BUILD_INTERFACE:miva_warnings> ${ARGN})
endfunction()

miva_layer(base CURL::libcurl $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}> PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
miva_layer(data miva_sentencepiece PUBLIC miva_base)
miva_layer(game PUBLIC miva_data)
miva_layer(models torch PUBLIC miva_game)
miva_layer(vision ${OpenCV_LIBS} ${CMAKE_DL_LIBS} Threads::Threads PUBLIC miva_models)
miva_layer(infer torch PUBLIC miva_vision)
miva_layer(eval PUBLIC miva_infer)
miva_layer(train torch Crc32c::crc32c Threads::Threads PUBLIC miva_eval)

if(MPI_FOUND)
  target_link_libraries(miva_train PRIVATE MPI::MPI_CXX)
  set_property(SOURCE train/mpi_ranks.cpp PROPERTY COMPILE_DEFINITIONS MIVA_MPI)
endif()
if(MIVA_CUDA)
  find_library(NCCL_LIBRARY nccl REQUIRED)
  target_link_libraries(miva_train PRIVATE ${NCCL_LIBRARY})
  set_property(SOURCE models/device.cpp train/nccl_ranks.cpp PROPERTY COMPILE_DEFINITIONS MIVA_CUDA USE_C10D_NCCL)
endif()

target_compile_definitions(miva_base PUBLIC MIVA_VERSION="${PROJECT_VERSION}")
target_compile_definitions(miva_vision PRIVATE MIVA_CASCADES="${MIVA_CASCADES}"
                                               MIVA_LIBFACEDETECTION="${MIVA_LIBFACEDETECTION}")

# The training labels are compiled in, so that the program needs no file beside it.
set(labels ${PROJECT_SOURCE_DIR}/data/veracity/labels.jsonl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${labels})
file(READ ${labels} labels_text)
file(CONFIGURE OUTPUT generated/veracity_labels.inc CONTENT "R\"labels(@labels_text@)labels\"\n" @ONLY)
target_include_directories(miva_data PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(miva ${commands})
target_link_libraries(miva PRIVATE miva_train miva_warnings CLI11::CLI11)
