# How a folder becomes a library, and the check that no include points up a layer.

file(GLOB_RECURSE layered_files CONFIGURE_DEPENDS
    platform/*.?pp src/*.?pp formats/*.?pp containers/*.?pp cli/*.?pp)
set(check ${CMAKE_CURRENT_LIST_DIR}/CheckLayers.cmake)
add_custom_command(OUTPUT layers.checked DEPENDS ${check} ${layered_files}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    COMMENT "Checking that no include points up a layer" VERBATIM)
add_custom_target(pkx_layers DEPENDS layers.checked)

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
    pkx_compile_in_batches(${target})
    add_dependencies(${target} pkx_layers)
endfunction()
