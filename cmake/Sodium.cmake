# pkx::sodium. ML-KEM and X-Wing came with libsodium 1.0.22, so where the system's is older, a
# pinned release is built from a tarball. CMake never downloads it: scripts/fetch-libsodium does.

set(PKX_CACHE ${PROJECT_SOURCE_DIR}/.cache CACHE PATH "Where libsodium is built, once for all builds")
set(PKX_SODIUM_TARBALL "" CACHE FILEPATH "Build libsodium from this tarball, whatever the system has")
set(PKX_SODIUM_SHA256 "" CACHE STRING "That tarball's SHA-256, unless it is the pinned release")

function(pkx_sodium_step folder)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${folder}
        RESULT_VARIABLE failure OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failure)
        message(FATAL_ERROR "Building libsodium in ${folder} failed (${failure}):\n${log}")
    endif()
endfunction()

# Leaves the folder that holds include/ and lib/libsodium.a in `result`.
function(pkx_build_sodium tarball expected result)
    if(NOT EXISTS ${tarball})
        message(FATAL_ERROR "pkx needs libsodium 1.0.22 or later, and ${tarball} is missing. Run "
            "scripts/fetch-libsodium, or set PKX_SODIUM_TARBALL and PKX_SODIUM_SHA256.")
    endif()
    file(SHA256 ${tarball} actual)
    if(NOT actual STREQUAL expected)
        message(FATAL_ERROR "${tarball} has the SHA-256 ${actual}, not ${expected}. Fetch it again, "
            "or set PKX_SODIUM_SHA256 if it is another release that you trust.")
    endif()

    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpmachine
        OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(JOIN pkx_stack_protection " " protection)
    set(options --disable-shared --with-pic --disable-dependency-tracking
        "CFLAGS=-O3 -ffunction-sections -fdata-sections ${protection}"
        --disable-ssp) # It would put a weaker stack protector after ours.
    if(CMAKE_CROSSCOMPILING)
        list(APPEND options --host=${machine})
    endif()

    # Builds that would make the same library share it, whichever C++ compiler they use.
    string(SHA256 recipe "${actual};${options}")
    string(SUBSTRING ${recipe} 0 12 recipe)
    file(MAKE_DIRECTORY ${PKX_CACHE}/libsodium)
    file(REAL_PATH ${PKX_CACHE}/libsodium home)
    set(prefix ${home}/${CMAKE_SYSTEM_PROCESSOR}-${recipe})
    set(${result} ${prefix} PARENT_SCOPE)
    file(LOCK ${prefix}.lock GUARD FUNCTION)
    if(EXISTS ${prefix})
        return()
    endif()

    message(NOTICE "Building libsodium, once, in ${prefix}")
    find_program(make NAMES gmake make REQUIRED NO_CACHE)
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    set(work ${prefix}.partial)
    file(REMOVE_RECURSE ${work})
    file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${work})
    file(GLOB source ${work}/*)
    pkx_sodium_step(${source} ./configure ${options} --prefix=${work}/done --libdir=${work}/done/lib)
    pkx_sodium_step(${source} ${make} -C src -j${cores} install)
    file(COPY ${source}/LICENSE DESTINATION ${work}/done)
    file(RENAME ${work}/done ${prefix})
    file(REMOVE_RECURSE ${work})
endfunction()

function(pkx_sodium)
    pkg_check_modules(system_sodium QUIET libsodium>=1.0.22)
    if(system_sodium_FOUND AND NOT PKX_SODIUM_TARBALL)
        pkx_library(sodium sodium.h MODULE libsodium)
        return()
    endif()

    file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libsodium.sha256 pin)
    string(REGEX MATCH "^([0-9a-f]+)  (.+)$" pin ${pin})
    set(sha256 ${CMAKE_MATCH_1})
    set(tarball ${PKX_CACHE}/libsodium/${CMAKE_MATCH_2})
    if(PKX_SODIUM_TARBALL)
        set(tarball ${PKX_SODIUM_TARBALL})
    endif()
    if(PKX_SODIUM_SHA256)
        string(TOLOWER ${PKX_SODIUM_SHA256} sha256)
    endif()
    pkx_build_sodium(${tarball} ${sha256} prefix)
    if(NOT EXISTS ${prefix}/include/sodium/crypto_kem_xwing.h)
        message(FATAL_ERROR "${tarball} has no X-Wing. Name libsodium 1.0.22 or later.")
    endif()

    add_library(pkx::sodium INTERFACE IMPORTED)
    target_include_directories(pkx::sodium INTERFACE ${prefix}/include)
    target_link_libraries(pkx::sodium INTERFACE ${prefix}/lib/libsodium.a Threads::Threads)
endfunction()
pkx_sodium()
