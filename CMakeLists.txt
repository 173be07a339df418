cmake_minimum_required(VERSION 4.4)
project(otro VERSION 0.1.0 DESCRIPTION "Turns prompts into tokens without showing them to the host"
        LANGUAGES CXX)

# The cross compiler of tools/build_arm64 is one release behind.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "otro needs GCC 16, and this is GCC ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(OTRO_HUB "Download tokenizers from the Hugging Face Hub, with libcurl" ON)
option(OTRO_PYTHON "Build the Python package, with nanobind" OFF)
option(OTRO_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and scanning turns off unity builds.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The libraries' headers take most of the compile time, so small files are compiled together.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

find_package(absl REQUIRED)
find_package(Threads REQUIRED)
find_package(simdjson REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
# These are used as headers only.
foreach(header hwy/highway.h CLI/CLI.hpp xxhash.h valgrind/memcheck.h)
  string(MAKE_C_IDENTIFIER "folder_of_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()

# Line tables let the leak checks name a source line; Valgrind reads DWARF 4 from every compiler.
add_compile_options(-Wall -Wextra -Wshadow -fno-strict-aliasing -gdwarf-4 -g1)
add_compile_options(-Wno-cpp)  # Debian's Abseil includes <ciso646>.
add_compile_definitions(OTRO_VERSION="${PROJECT_VERSION}")
include_directories(src include ${PROJECT_BINARY_DIR})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(audit|c_api|cli|prefill|python)/|\\.kernel\\.cpp$")
add_library(otro_library STATIC ${library_sources})
target_include_directories(otro_library INTERFACE include)
target_compile_features(otro_library INTERFACE cxx_std_20)
target_link_libraries(otro_library PRIVATE absl::flat_hash_map simdjson::simdjson OpenSSL::Crypto Threads::Threads)
if(OTRO_HUB)
  find_package(CURL REQUIRED)
  target_include_directories(otro_library SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})  # Loaded on first use.
  target_link_libraries(otro_library PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(otro_library PRIVATE OTRO_HAS_CURL)
endif()
include(cmake/kernels.cmake)

# libotro.so is the same objects and the C API, with only the public headers exported.
add_library(otro_shared SHARED src/c_api/c_api.cpp)
add_library(otro::otro ALIAS otro_shared)
set_target_properties(otro_shared PROPERTIES OUTPUT_NAME otro EXPORT_NAME otro VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(otro_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(otro_shared INTERFACE cxx_std_20)
target_link_libraries(otro_shared PRIVATE -Wl,--whole-archive otro_library -Wl,--no-whole-archive)
target_link_options(otro_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)

# Makes NAME.inc, which holds the file as a string literal.
file(GLOB template_scripts src/chat/jinja/*.py)
foreach(path src/cli/builtin_tokenizer.json tools/builtin_corpus.txt ${template_scripts})
  file(READ ${path} text)
  cmake_path(GET path STEM name)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"text(@text@)text\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(otro ${cli_sources})
target_link_libraries(otro PRIVATE otro_library)

if(SKBUILD)  # The command goes where pip puts a prefix: for one, in a virtual environment.
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_DATA_DIR}/bin)
  set(CMAKE_INSTALL_LIBDIR ${SKBUILD_DATA_DIR}/lib)
  set(CMAKE_INSTALL_DATAROOTDIR ${SKBUILD_DATA_DIR}/share)
endif()
include(GNUInstallDirs)
include(src/audit/CMakeLists.txt OPTIONAL)
include(src/prefill/CMakeLists.txt OPTIONAL)

if(OTRO_PYTHON)
  add_subdirectory(src/python)
endif()
include(cmake/install.cmake)

if(OTRO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()
