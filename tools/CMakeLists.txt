add_executable(timer timer.cpp)
target_link_libraries(timer PRIVATE otro_library)
