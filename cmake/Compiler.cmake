# Language level, warnings, hardening and sanitizers.

include(CheckCXXCompilerFlag)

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
    set(level 3)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
        set(level 2)
    endif()
    add_compile_options("SHELL:-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=${level}")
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
