# The PyTorch that pip installed. Its own CMake package asks for a CUDA toolkit, which miva has no need of: it calls
# only the device-neutral half, and `import torch` loads the rest.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "import importlib.metadata as m; d = m.distribution('torch'); print(d.version, d.locate_file('torch'), sep=';')"
  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT found Torch_VERSION torch_folder)

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${torch_folder}/include ${torch_folder}/include/torch/csrc/api/include)
target_link_libraries(torch INTERFACE ${torch_folder}/lib/libtorch_cpu.so ${torch_folder}/lib/libc10.so)

# Its headers bring their own fmt, so all of miva uses that one.
add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE ${torch_folder}/include)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
