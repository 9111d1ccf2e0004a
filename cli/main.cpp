#include "cli/commands/commands.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/process.hpp"
#include "cli/io/terminal.hpp"
#include "cli/parser.hpp"
#include "cli/wiping_heap.hpp"
#include "core/library.hpp"

int main(int argc, char** argv) {
    using namespace pkx;
    try {
        cli::harden_process();
        if (argc > 0) cli::set_invocation_name(argv[0]);
        initialise_libraries();
        std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
        const std::string name = argc > 0 ? cli::last_name_of(argv[0]) : "";
        if (name == "pkx-age" || name == "age") words.insert(words.begin(), "age");
        cli::dispatch(cli::root_command(words.empty() ? std::string_view() : words[0]), words);
        return 0;
    } catch (const cli::ReportedElsewhere& failure) {
        return static_cast<int>(failure.fault);
    } catch (...) {
        const Error error = cli::current_error();
        cli::report(error);
        return static_cast<int>(error.fault());
    }
}
