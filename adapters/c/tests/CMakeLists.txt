# The tests, as a user's project: on an installed Sinew, or with SINEW_SOURCE on its folder.
cmake_minimum_required(VERSION 3.21)
project(SinewTests LANGUAGES C CXX)

if(SINEW_SOURCE)
    add_subdirectory("${SINEW_SOURCE}" sinew)
else()
    find_package(Sinew 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

file(GLOB sources c/*.c)
add_executable(test-c ${sources})
target_link_libraries(test-c Sinew::static Threads::Threads)

add_executable(test-cpp cpp/main.cpp)
target_link_libraries(test-cpp Sinew::shared Threads::Threads)

add_executable(fall ../examples/fall.c)
target_link_libraries(fall Sinew::shared)
