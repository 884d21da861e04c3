cmake_minimum_required(VERSION 3.20)
project(app CXX)

find_package(clbuf 0.1 REQUIRED COMPONENTS mesh)
add_custom_command(OUTPUT kernels.cpp DEPFILE kernels.d
  COMMAND clbuf::embed ${CMAKE_SOURCE_DIR}/cl kernels.cpp app_kernels --depfile kernels.d)
add_executable(app app.cpp kernels.cpp)
target_link_libraries(app clbuf::mesh)
target_compile_definitions(app PRIVATE WITH_MESH)
