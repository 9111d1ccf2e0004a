# Language level, warnings, hardening, and the rule that gives each vector kernel its flags.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -fstack-protector-strong -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections,-z,relro,-z,now)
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
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

set(pkx_flags_avx2 -O3 -mavx2 -mbmi2)
set(pkx_flags_avx512 ${pkx_flags_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
set(pkx_flags_ifma ${pkx_flags_avx512} -mavx512ifma)

# A static library of every source below a folder. Only files named *_avx2.cpp, *_avx512.cpp and
# *_ifma.cpp may use those instructions, so the binary runs on any CPU of its architecture.
function(pkx_layer target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    foreach(isa avx2 avx512 ifma)
        set(kernels ${sources})
        list(FILTER kernels INCLUDE REGEX "_${isa}\\.cpp$")
        if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
            set_property(SOURCE ${kernels} PROPERTY COMPILE_OPTIONS ${pkx_flags_${isa}})
        else()
            list(REMOVE_ITEM sources ${kernels})
        endif()
    endforeach()
    add_library(${target} STATIC ${sources})
endfunction()
