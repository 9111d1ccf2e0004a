# The distribution's libraries, as pkx::NAME targets.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Loading and relocating shared libraries would take longer than encrypting a small file does. A
# program opts out with the property PKX_SHARED_LIBRARIES.
set(pkx_static $<AND:$<BOOL:${PKX_STATIC}>,$<NOT:$<BOOL:$<TARGET_PROPERTY:PKX_SHARED_LIBRARIES>>>>)

# The archives of all these libraries, or nothing if one is missing. The C library stays shared.
function(pkx_find_archives result names folders)
    set(archives "")
    foreach(name ${names})
        unset(archive)
        if(name MATCHES "^(c|m|dl|rt|pthread)$")
            set(archive ${name})
        else()
            string(REGEX REPLACE "^:lib(.*)\\.a$" "\\1" name ${name})
            find_library(archive lib${name}.a HINTS ${folders} NO_CACHE)
        endif()
        if(NOT archive)
            set(archives "")
            break()
        endif()
        list(APPEND archives ${archive})
    endforeach()
    set(${result} ${archives} PARENT_SCOPE)
endfunction()

# pkx_library(NAME HEADER [MODULE pkg-config's name for it] [NEEDS targets...]). What an archive
# needs in turn differs between systems, and only pkg-config knows.
function(pkx_library name header)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" MODULE NEEDS)
    if(arg_MODULE)
        pkg_check_modules(pc_${name} REQUIRED QUIET ${arg_MODULE})
    else()
        set(pc_${name}_STATIC_LIBRARIES ${name})
    endif()
    find_path(headers ${header} HINTS ${pc_${name}_INCLUDE_DIRS} PATH_SUFFIXES ${name} NO_CACHE)
    find_library(shared ${name} HINTS ${pc_${name}_LIBRARY_DIRS} NO_CACHE)
    pkx_find_archives(static "${pc_${name}_STATIC_LIBRARIES}" "${pc_${name}_STATIC_LIBRARY_DIRS}")
    if(NOT headers OR NOT shared)
        message(FATAL_ERROR "lib${name} or its ${header} is missing. Install its development package.")
    endif()
    if(NOT static)
        set(static ${shared})
    endif()

    add_library(pkx::${name} INTERFACE IMPORTED)
    target_include_directories(pkx::${name} INTERFACE ${headers})
    target_link_libraries(pkx::${name} INTERFACE
        "$<IF:${pkx_static},${static},${shared}>" ${arg_NEEDS} Threads::Threads)
endfunction()

pkx_library(gmp gmp.h MODULE gmp)
pkx_library(gmpxx gmpxx.h NEEDS pkx::gmp)
pkx_library(ecm ecm.h NEEDS pkx::gmpxx)
pkx_library(gpg-error gpg-error.h MODULE gpg-error)
pkx_library(gcrypt gcrypt.h MODULE libgcrypt NEEDS pkx::gpg-error)
pkx_library(csv csv.h)
pkx_library(unistring uninorm.h)
include(cmake/Sodium.cmake)

# libcrypto is not linked: src/core/libcrypto.hpp loads it, from where its headers were found.
pkg_check_modules(pc_crypto REQUIRED QUIET libcrypto>=3)
find_path(pkx_crypto_headers openssl/evp.h HINTS ${pc_crypto_INCLUDE_DIRS} REQUIRED NO_CACHE)
find_library(pkx_crypto_library crypto HINTS ${pc_crypto_LIBRARY_DIRS} REQUIRED NO_CACHE)
cmake_path(GET pkx_crypto_library PARENT_PATH pkx_crypto_folder)
add_library(pkx::crypto INTERFACE IMPORTED)
target_include_directories(pkx::crypto INTERFACE ${pkx_crypto_headers})
target_link_libraries(pkx::crypto INTERFACE ${CMAKE_DL_LIBS})
if(NOT pkx_crypto_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    target_link_options(pkx::crypto INTERFACE LINKER:-rpath,${pkx_crypto_folder})
endif()

# Without libdecaf, which Ubuntu 22.04 lacks, ristretto255 is libsodium's, and proofs are slower.
option(PKX_DECAF "Take ristretto255 from libdecaf, if it is installed" ON)
find_library(pkx_decaf decaf NO_CACHE)
if(PKX_DECAF AND pkx_decaf)
    pkx_library(decaf decaf/point_255.h)
    target_compile_definitions(pkx::decaf INTERFACE PKX_DECAF)
else()
    message(STATUS "Not using libdecaf: tallies and votes on ristretto255 will be slower")
    add_library(pkx::decaf INTERFACE IMPORTED)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_link_options("$<${pkx_static}:-static-libstdc++;-static-libgcc>")
    add_library(pkx::openmp INTERFACE IMPORTED)
    target_compile_options(pkx::openmp INTERFACE ${OpenMP_CXX_FLAGS})
    target_link_libraries(pkx::openmp INTERFACE
        "$<IF:${pkx_static},-l:libgomp.a,${OpenMP_gomp_LIBRARY}>" Threads::Threads)
else()
    add_library(pkx::openmp ALIAS OpenMP::OpenMP_CXX)
endif()
