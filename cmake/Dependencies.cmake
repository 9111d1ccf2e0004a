# The distribution's libraries, as pkx::NAME targets.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)

function(pkx_library name header)
    if(PKX_STATIC)
        set(archive lib${name}.a)
    endif()
    find_path(PKX_${name}_INCLUDE ${header} REQUIRED)
    find_library(PKX_${name}_LIBRARY NAMES ${archive} ${name} REQUIRED)
    add_library(pkx::${name} INTERFACE IMPORTED)
    target_include_directories(pkx::${name} INTERFACE ${PKX_${name}_INCLUDE})
    target_link_libraries(pkx::${name} INTERFACE ${PKX_${name}_LIBRARY} ${ARGN})
endfunction()

pkx_library(gmp gmp.h)
pkx_library(gmpxx gmpxx.h pkx::gmp)
pkx_library(ecm ecm.h pkx::gmpxx)
pkx_library(sodium sodium.h)
pkx_library(crypto openssl/evp.h Threads::Threads ${CMAKE_DL_LIBS})
pkx_library(csv csv.h)

# Loading and relocating shared libraries would take longer than encrypting a small file does.
if(PKX_STATIC AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_link_options(-static-libstdc++ -static-libgcc)
    add_library(pkx::openmp INTERFACE IMPORTED)
    target_compile_options(pkx::openmp INTERFACE ${OpenMP_CXX_FLAGS})
    target_link_libraries(pkx::openmp INTERFACE -l:libgomp.a Threads::Threads)
else()
    add_library(pkx::openmp ALIAS OpenMP::OpenMP_CXX)
endif()
