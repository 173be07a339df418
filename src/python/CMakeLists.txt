# Builds the package in python/otro, from where it can be imported.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/otro)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Not stripped: the auditor reads its symbols and line tables.
nanobind_add_module(_core NOSTRIP NOMINSIZE PROTECT_STACK NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE otro_library)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(nanobind-static-ps PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(nanobind-static-ps PRIVATE -w)
target_compile_options(_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # In nanobind.
nanobind_add_stub(otro_stubs MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt DEPENDS _core)

file(GLOB modules CONFIGURE_DEPENDS otro/*.py otro/py.typed)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS _core DESTINATION otro)
  install(FILES ${modules} ${package}/_core.pyi DESTINATION otro)
endif()
