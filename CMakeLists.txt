cmake_minimum_required(VERSION 3.22)
project(pkx VERSION 2.0.0 DESCRIPTION "Public-key file encryption" LANGUAGES CXX)

option(PKX_WERROR "Treat compiler warnings as errors" OFF)
option(PKX_TESTS "Build the tests" OFF)
option(PKX_FUZZ "Build the fuzzers; needs Clang and PKX_TESTS" OFF)
option(PKX_STATIC "Link libraries statically, which shortens start-up" ON)
option(PKX_UNITY "Compile sources in batches, which shortens a clean build" ON)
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
include(cmake/Unity.cmake)
include(cmake/Layers.cmake)

pkx_layer(pkx_platform platform/${PKX_PLATFORM})
pkx_layer(pkx_platform_posix platform/posix)
target_include_directories(pkx_platform PUBLIC .)
target_include_directories(pkx_platform_posix PUBLIC .)
set_target_properties(pkx_platform_posix PROPERTIES EXCLUDE_FROM_ALL ON)

# This source marks secrets for Valgrind if its header is there. The definition only makes it be
# compiled again when Valgrind is installed after the first build.
find_file(PKX_MEMCHECK_HEADER valgrind/memcheck.h)
set_property(SOURCE src/core/ct.cpp PROPERTY
    COMPILE_DEFINITIONS PKX_MEMCHECK_FOUND=$<BOOL:${PKX_MEMCHECK_HEADER}>)

pkx_layer(pkx_engine src)
target_include_directories(pkx_engine PUBLIC src)
target_link_libraries(pkx_engine PUBLIC
    $<IF:$<BOOL:$<TARGET_PROPERTY:PKX_POSIX>>,pkx_platform_posix,pkx_platform>
    pkx::sodium pkx::decaf pkx::ecm pkx::crypto pkx::gcrypt pkx::unistring pkx::openmp)

pkx_layer(pkx_formats formats)
target_link_libraries(pkx_formats PUBLIC pkx_engine pkx::csv nlohmann_json::nlohmann_json)

pkx_layer(pkx_containers containers)
target_link_libraries(pkx_containers PUBLIC pkx_formats)

pkx_layer(pkx_cli cli)
target_compile_definitions(pkx_cli PRIVATE PKX_VERSION="${PROJECT_VERSION}")
target_link_libraries(pkx_cli PUBLIC pkx_containers PRIVATE CLI11::CLI11)

add_library(pkx_main OBJECT cli/main.cpp)
target_link_libraries(pkx_main PUBLIC pkx_cli)

add_executable(pkx)
target_link_libraries(pkx PRIVATE pkx_main)

# The same objects, linked in another way, as FOLDER/pkx.
function(pkx_variant folder property)
    add_executable(pkx_${folder} ${ARGN})
    target_link_libraries(pkx_${folder} PRIVATE pkx_main)
    set_target_properties(pkx_${folder} PROPERTIES
        ${property} ON OUTPUT_NAME pkx RUNTIME_OUTPUT_DIRECTORY ${folder})
endfunction()
pkx_variant(shared PKX_SHARED_LIBRARIES)
pkx_variant(posix PKX_POSIX EXCLUDE_FROM_ALL)

add_executable(pkx_manual EXCLUDE_FROM_ALL cli/manual/main.cpp)
target_link_libraries(pkx_manual PRIVATE pkx_cli)

add_custom_command(TARGET pkx POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink pkx pkx-age)

include(cmake/Packaging.cmake)

if(PKX_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
