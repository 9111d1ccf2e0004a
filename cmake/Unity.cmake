# Most of a source's compile time goes to the standard library's templates, which a precompiled
# header saves little of, since GCC instantiates them again in every unit. So PKX_UNITY compiles
# sources in batches. Two sources that define the same name are kept in different batches.

# The names that a source defines at namespace scope, which clang-format starts in the first column.
function(pkx_defined_names source result)
    file(READ ${source} text)
    string(REGEX REPLACE "\\[\\[[^]\n]*\\]\\] |[][]" "" text "${text}")
    string(REGEX REPLACE "\n(namespace|using namespace|template|static_assert|public|protected|private|[A-Z_]+\\()"
        "\n " text "${text}")
    string(REGEX REPLACE "<[^<>\n]*(<[^<>\n]*>[^<>\n]*)*>| final" "" text "${text}")
    string(REGEX REPLACE "\nusing ([a-z0-9_]+::)+" "\nusing " text "${text}")
    string(REPLACE " : " " { " text "${text}")
    string(REGEX MATCHALL "\n[A-Za-z][^\n({=;]*" heads "${text}")
    list(TRANSFORM heads REPLACE "^(.*[^A-Za-z0-9_:])([A-Za-z0-9_:]+)[^A-Za-z0-9_:]*$" "\\2")
    set(${result} ${heads} PARENT_SCOPE)
endfunction()

function(pkx_compile_in_batches target)
    if(NOT PKX_UNITY)
        return()
    endif()
    set(batch_size 48)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        get_source_file_property(own_options ${source} COMPILE_OPTIONS)
        if(own_options)
            continue()
        endif()
        pkx_defined_names(${source} names)
        foreach(batch RANGE 1000)
            set(unclaimed ${names})
            list(REMOVE_ITEM unclaimed ${names_in_${batch}} "")
            list(LENGTH sources_in_${batch} size)
            if(size LESS batch_size AND "${unclaimed}" STREQUAL "${names}")
                list(APPEND names_in_${batch} ${names})
                list(APPEND sources_in_${batch} ${source})
                set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${batch})
                break()
            endif()
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # In a batch, these would fire on one source's names in the next.
    target_compile_options(${target} PRIVATE
        -Wno-shadow $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
