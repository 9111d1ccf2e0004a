find_package(Catch2 REQUIRED)

add_library(pkx_test_main STATIC support/main.cpp)
target_include_directories(pkx_test_main PUBLIC .)
target_compile_definitions(pkx_test_main PUBLIC PKX_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(pkx_test_main PUBLIC pkx_containers Catch2::Catch2)

# Each folder in unit/ is one program. Test code is not optimised, which halves its build time.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(suite ${suites})
    file(GLOB sources CONFIGURE_DEPENDS unit/${suite}/*.cpp)
    add_executable(test_${suite} ${sources})
    target_compile_options(test_${suite} PRIVATE ${pkx_unoptimised})
    target_link_libraries(test_${suite} PRIVATE pkx_test_main)
    pkx_compile_in_batches(test_${suite})
    add_test(NAME ${suite} COMMAND test_${suite})
endforeach()
target_link_libraries(test_bench PRIVATE pkx_cli)
target_link_libraries(test_modexp PRIVATE ${pkx_crypto_library}) # a second source of the primes
set_tests_properties(ifma PROPERTIES SKIP_REGULAR_EXPRESSION "Program skipped")
target_compile_options(pkx_test_main PRIVATE ${pkx_unoptimised})

file(GLOB checks CONFIGURE_DEPENDS constant_time/*.cpp)
foreach(source ${checks})
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE check constant_time name ${name})
    add_executable(check_${name} ${source})
    target_link_libraries(check_${name} PRIVATE pkx_engine)
endforeach()

# Without libFuzzer the fuzzers are only described, for clang-tidy.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source ${fuzzers})
    get_filename_component(name ${source} NAME_WE)
    if(PKX_FUZZ)
        add_executable(fuzz_${name} ${source})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    endif()
    target_include_directories(fuzz_${name} PRIVATE .)
    target_link_libraries(fuzz_${name} PRIVATE pkx_containers)
endforeach()

# Preloaded into the binary by the tests of faults.
add_library(faults MODULE faults/preload.cpp)
target_compile_options(faults PRIVATE -U_FORTIFY_SOURCE -fno-sanitize=all
    $<$<CXX_COMPILER_ID:Clang>:-Wno-unused-command-line-argument>)
target_link_options(faults PRIVATE -fno-sanitize=all)

add_custom_target(test_tools ALL DEPENDS pkx_manual)
