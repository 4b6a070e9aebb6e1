# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.16)
project(my_solver C CXX)
find_package(lpmap 0.1 REQUIRED)
enable_testing()

add_library(damped MODULE damped.cpp)
target_compile_features(damped PRIVATE cxx_std_17)
target_link_libraries(damped PRIVATE lpmap::lpmap)
add_test(NAME campaign COMMAND lpmap::program campaign --plugin $<TARGET_FILE:damped>)

add_executable(triangle triangle.c)
target_link_libraries(triangle PRIVATE lpmap::lpmap)
add_test(NAME triangle COMMAND triangle)
