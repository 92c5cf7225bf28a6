# The package is put together in python/miva of the build folder, where the tests import it and a wheel takes it from.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "miva's Python package needs nanobind: pip install nanobind")
endif()

set(package ${PROJECT_BINARY_DIR}/python/miva)
file(GLOB sources CONFIGURE_DEPENDS src/python/*.cpp)
nanobind_add_module(miva_python NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN miva ${sources})
target_link_libraries(miva_python PRIVATE miva_cli ${MIVA_PARTS} miva_warnings torch)
target_link_options(miva_python PRIVATE LINKER:--as-needed LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/python/exports.map)
set_target_properties(miva_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

string(REGEX MATCH "^[0-9]+\\.[0-9]+" MIVA_TORCH_SERIES ${Torch_VERSION})
configure_file(python/miva/_build.py.in ${package}/_build.py)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/miva python/miva/*.py python/miva/*.pyi python/miva/py.typed)
foreach(file ${modules})
  configure_file(python/miva/${file} ${package}/${file} COPYONLY)
endforeach()
file(GLOB_RECURSE shared CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*.json cluster/*.sbatch)
foreach(file ${shared})
  configure_file(${file} ${package}/share/${file} COPYONLY)
endforeach()

install(DIRECTORY ${package} DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT python EXCLUDE_FROM_ALL
        PATTERN *.so EXCLUDE PATTERN __pycache__ EXCLUDE)
install(TARGETS miva_python LIBRARY DESTINATION miva COMPONENT python EXCLUDE_FROM_ALL)
