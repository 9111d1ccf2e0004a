# Language level, warnings, hardening and sanitizers.

include(CheckCXXCompilerFlag)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
        message(FATAL_ERROR "pkx needs GCC 12 or Clang 14, or later, and ${CMAKE_CXX_COMPILER} is "
            "GCC ${CMAKE_CXX_COMPILER_VERSION}. Remove ${PROJECT_BINARY_DIR}, and set CXX=g++-12.")
    elseif(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        # It fires whenever a function returns a reference and takes any temporary.
        add_compile_options(-Wno-dangling-reference)
    endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(APPLE)
    add_link_options(LINKER:-dead_strip)
else()
    add_link_options(LINKER:--gc-sections,-z,relro,-z,now)
endif()

set(pkx_stack_protection -fstack-protector-strong)
check_cxx_compiler_flag(-fstack-clash-protection PKX_HAS_STACK_CLASH_PROTECTION)
if(PKX_HAS_STACK_CLASH_PROTECTION)
    list(APPEND pkx_stack_protection -fstack-clash-protection)
endif()
add_compile_options(${pkx_stack_protection})
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Fortified calls need the optimiser, and bypass the sanitizers. Some compilers set a level unasked.
if(NOT PKX_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
    add_compile_options("SHELL:-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3")
endif()
set(pkx_unoptimised -O0 -U_FORTIFY_SOURCE)

if(PKX_WERROR)
    add_compile_options(-Werror)
endif()
if(PKX_SANITIZE)
    add_compile_options(-fsanitize=${PKX_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer -g1 -UNDEBUG)
    add_compile_definitions(PKX_SANITIZED)
    add_link_options(-fsanitize=${PKX_SANITIZE})
endif()

if(PKX_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link
        -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_LIST_DIR}/unfuzzed.txt)
endif()
