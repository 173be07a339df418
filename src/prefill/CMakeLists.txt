# `otro generate`. The devices are modules, so that no other command loads their libraries.

set(module_folder ${CMAKE_INSTALL_LIBDIR}/otro)
file(RELATIVE_PATH module_folder_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/otro)
set(devices ${CMAKE_CURRENT_LIST_DIR}/device)

file(GLOB prefill_sources CONFIGURE_DEPENDS
     ${CMAKE_CURRENT_LIST_DIR}/graph/*.cpp ${CMAKE_CURRENT_LIST_DIR}/serve/*.cpp ${CMAKE_CURRENT_LIST_DIR}/timing/*.cpp)
list(FILTER prefill_sources EXCLUDE REGEX "\\.kernel\\.cpp$")
add_library(otro_prefill STATIC ${prefill_sources} ${devices}/modules.cpp ${devices}/simulated.cpp)
set_target_properties(otro_prefill PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(otro_prefill PRIVATE OTRO_MODULE_FOLDER="${module_folder_from_program}")
target_link_libraries(otro_prefill PUBLIC otro_library simdjson::simdjson ${CMAKE_DL_LIBS})
target_link_libraries(otro PRIVATE otro_prefill)

function(add_device kind)
  add_library(otro_${kind} MODULE ${ARGN})
  set_target_properties(otro_${kind} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(otro otro_${kind})
  install(TARGETS otro_${kind} DESTINATION ${module_folder})
endfunction()

option(OTRO_CPU "Build the CPU device, if OpenBLAS is found" ON)
option(OTRO_CUDA "Build the CUDA device, if the CUDA Toolkit, cuDNN and its frontend are found" ON)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

if(OTRO_CPU)
  find_library(OPENBLAS_LIBRARY openblas)
  find_path(OPENBLAS_HEADERS cblas.h PATH_SUFFIXES openblas)
  if(OPENBLAS_LIBRARY AND OPENBLAS_HEADERS)
    add_device(cpu ${devices}/cpu.cpp)
    target_include_directories(otro_cpu SYSTEM PRIVATE ${OPENBLAS_HEADERS})
    target_link_libraries(otro_cpu PRIVATE ${OPENBLAS_LIBRARY} Threads::Threads)
  else()
    message(STATUS "otro generate gets no CPU device: it needs OpenBLAS")
  endif()
endif()

if(OTRO_CUDA)
  find_package(CUDAToolkit 13 QUIET)
  # The frontend's headers come in the Python package nvidia-cudnn-frontend, which ./test installs.
  file(GLOB python_packages ${PROJECT_BINARY_DIR}/venv/lib/python*/site-packages)
  find_path(CUDNN_FRONTEND_HEADERS cudnn_frontend.h HINTS ${python_packages} PATH_SUFFIXES include)
  find_path(CUDNN_HEADERS cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  find_library(CUDNN_LIBRARY NAMES cudnn libcudnn.so.9 HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../lib)
  if(CUDAToolkit_NVCC_EXECUTABLE AND CUDNN_FRONTEND_HEADERS AND CUDNN_HEADERS AND CUDNN_LIBRARY)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
    set(CMAKE_CUDA_ARCHITECTURES 80-virtual 90-real CACHE STRING "")
    set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc has.
    enable_language(CUDA)
    # nvcc's host compiler is an older GCC, whose libstdc++ must not be linked.
    set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
    set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
    # nvcc takes none of the C++ options, and clang-tidy none of nvcc's.
    add_library(otro_cuda_kernels OBJECT ${devices}/cuda_kernels.cu)
    set_target_properties(otro_cuda_kernels PROPERTIES COMPILE_OPTIONS ""
                          CUDA_RUNTIME_LIBRARY None EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

    # The frontend is slow to compile, and would take clang-tidy minutes.
    add_library(otro_cuda_attention OBJECT ${devices}/cuda_attention.cpp)
    set_target_properties(otro_cuda_attention PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(otro_cuda_attention PRIVATE -O1 -g0)
    target_compile_definitions(otro_cuda_attention PRIVATE CUDNN_FRONTEND_SKIP_JSON_LIB)
    target_include_directories(otro_cuda_attention SYSTEM PRIVATE ${CUDNN_FRONTEND_HEADERS}
                               PUBLIC ${CUDNN_HEADERS} ${CUDAToolkit_INCLUDE_DIRS})

    add_device(cuda ${devices}/cuda.cpp $<TARGET_OBJECTS:otro_cuda_kernels>)
    target_link_libraries(otro_cuda PRIVATE otro_cuda_attention CUDA::cudart CUDA::cublas CUDA::nvrtc ${CUDNN_LIBRARY})
    set_target_properties(otro_cuda PROPERTIES CUDA_RUNTIME_LIBRARY None)
    target_link_options(otro_cuda PRIVATE LINKER:--no-undefined)
  else()
    message(STATUS "otro generate gets no CUDA device: it needs the CUDA Toolkit, cuDNN and cudnn_frontend.h")
  endif()
endif()
