cmake_minimum_required(VERSION 3.22)
project(pkx VERSION 1.0.0 DESCRIPTION "Public-key file encryption" LANGUAGES CXX)

option(PKX_WERROR "Treat compiler warnings as errors" OFF)
option(PKX_TESTS "Build the tests" OFF)
option(PKX_FUZZ "Build the fuzzers; needs Clang and PKX_TESTS" OFF)
option(PKX_STATIC "Link libraries statically, which shortens start-up" ON)
option(PKX_UNITY "Compile each folder as one unit, which halves a clean build" OFF)
set(PKX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(native_platform linux)
else()
    set(native_platform posix)
endif()
set(PKX_PLATFORM ${native_platform} CACHE STRING "The folder of platform/ to use: linux or posix")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

pkx_layer(pkx_platform platform/${PKX_PLATFORM})
target_include_directories(pkx_platform PUBLIC .)

pkx_layer(pkx_engine src)
target_include_directories(pkx_engine PUBLIC src)
target_link_libraries(pkx_engine PUBLIC
    pkx_platform pkx::sodium pkx::ecm pkx::crypto pkx::gcrypt pkx::openmp)

pkx_layer(pkx_formats formats)
target_link_libraries(pkx_formats PUBLIC pkx_engine pkx::csv pkx::unistring nlohmann_json::nlohmann_json)

pkx_layer(pkx_containers containers)
target_link_libraries(pkx_containers PUBLIC pkx_formats)

pkx_layer(pkx_cli cli)
target_compile_definitions(pkx_cli PRIVATE PKX_VERSION="${PROJECT_VERSION}")
target_link_libraries(pkx_cli PUBLIC pkx_containers PRIVATE CLI11::CLI11)

add_executable(pkx cli/main.cpp)
target_link_libraries(pkx PRIVATE pkx_cli)

add_executable(pkx_manual EXCLUDE_FROM_ALL cli/manual/main.cpp)
target_link_libraries(pkx_manual PRIVATE pkx_cli)

include(cmake/Packaging.cmake)

if(PKX_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
