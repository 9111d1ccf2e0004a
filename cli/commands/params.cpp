#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/options.hpp"
#include "formats/json.hpp"
#include "groups/torus_search.hpp"
#include "schemes/registry.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

TorusParameters search(const Arguments& arguments) {
    const std::size_t q_bits = arguments.number("q-bits", least_q_bits, most_q_bits).value();
    const auto l_bits = arguments.number("l-bits", least_l_bits, 8 * most_q_bits);
    Rng rng = Rng::system();
    ProgressBar progress("trying values of q", ProgressBar::Unit::steps);
    return search_t30(q_bits, l_bits, rng, progress);
}

void run_params(const Arguments& arguments) {
    const TorusParameters set = search(arguments);
    const SchemeInfo& info = find_scheme("elgamal:" + set.name).info();
    const std::size_t q_bits = mpz_sizeinbase(set.q.get_mpz_t(), 2);
    const std::size_t l_bits = mpz_sizeinbase(set.l.get_mpz_t(), 2);
    if (arguments.has("json")) {
        print(print_json({{"name", info.name},
                          {"tier", name_of(info.tier)},
                          {"security_bits", info.security_bits},
                          {"q", set.q.get_str()},
                          {"q_bits", q_bits},
                          {"l", set.l.get_str()},
                          {"l_bits", l_bits}}));
        return;
    }
    print(info.name + '\n');
    note("q has " + std::to_string(q_bits) + " bits and l has " + std::to_string(l_bits) +
         "; the set is " + std::string(name_of(info.tier)) + ", at an estimated " +
         std::to_string(info.security_bits) + " bits of security");
}

} // namespace

Command params_command() {
    return {
        .name = "params",
        .summary = "Find a new parameter set for the torus T30",
        .description =
            {"Searches for a random prime q and a subgroup of prime order l in the torus T30 over "
             "that field, and prints a scheme name that spells both. The name works wherever a "
             "scheme is named. Keys carry it, and pkx validates it on every use.",
             "For q of 30 to 40 bits, l has about five times as many, as in the torus paper. For "
             "other sizes l is the order of the whole torus. Either search takes moments.",
             "With --l-bits, the rest of the torus's order has to be factored away, and the time "
             "grows exponentially with its size. The paper's --q-bits 64 --l-bits 200 is a long "
             "search.",
             "The set's tier follows from its size: weak with q of up to about 95 bits, and at "
             "best experimental above that."},
        .options = {{"q-bits", 0, "N", "The bits of q, from 20 to 256", Offer::nothing, false,
                     true},
                    {"l-bits", 0, "N", "The bits of l; it may get a sixteenth more"},
                    json_option()},
        .examples = {{"Make a key on a torus of your own",
                      "pkx keygen -s \"$(pkx params --q-bits 128)\" -o torus"},
                     {"Find a set like those of the paper's Table 2",
                      "pkx params --q-bits 32 --json"}},
        .run = run_params,
    };
}

} // namespace pkx::cli
