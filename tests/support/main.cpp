// PKX_TEST_BACKEND names the back end to start with, so that one CPU can stand in for an older one.
#include "core/cpu.hpp"
#include "core/library.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the test
    pkx::initialise_libraries();
    if (const char* name = std::getenv("PKX_TEST_BACKEND")) {
        for (const pkx::Backend each : pkx::available_backends()) {
            if (name_of(each) == name) set_backend(each);
        }
        if (name_of(pkx::backend()) != name) throw std::invalid_argument("no such back end here");
    }
    return Catch::Session().run(argc, argv);
}
