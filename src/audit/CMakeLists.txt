# The auditor is part of the executable, and not of the library. The root file includes this one.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(nlohmann_json REQUIRED)
find_library(zydis_library Zydis REQUIRED)
find_library(dw_library dw REQUIRED)
find_library(elf_library elf REQUIRED)

# Reports list every declassification, so the build looks for them.
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS src/*.cpp src/*.h)
set(declassifications ${PROJECT_BINARY_DIR}/declassifications.inc)
add_custom_command(
  OUTPUT ${declassifications}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${declassifications} -P ${CMAKE_CURRENT_LIST_DIR}/declassifications.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${all_sources})

file(GLOB_RECURSE audit_sources CONFIGURE_DEPENDS src/audit/*.cpp)
add_library(otro_audit STATIC ${audit_sources} ${declassifications})
set_target_properties(otro_audit PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(otro_audit PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(otro_audit PRIVATE otro_library absl::flat_hash_map nlohmann_json::nlohmann_json
                                         ${zydis_library} ${dw_library} ${elf_library})
target_link_libraries(otro PRIVATE otro_audit)

if(OTRO_TESTS AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(tests/planted)
endif()
