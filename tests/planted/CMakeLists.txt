# otro_planted is otro, with the linker putting leaks around some of its functions.
# OTRO_PLANT in the environment names those that are switched on.
add_executable(otro_planted code_leaks.cpp oram_faults.cpp $<TARGET_OBJECTS:otro>)
target_link_libraries(otro_planted PRIVATE $<TARGET_PROPERTY:otro,LINK_LIBRARIES>)
set_target_properties(otro_planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(source code_leaks.cpp oram_faults.cpp)
  file(READ ${source} text)
  string(REGEX MATCHALL "__wrap_[A-Za-z0-9_]+" wrapped "${text}")
  list(TRANSFORM wrapped REPLACE "__wrap_" "LINKER:--wrap=")
  target_link_options(otro_planted PRIVATE ${wrapped})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
