#include "schemes/registry.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "schemes/calc/calc.hpp"
#include "schemes/cramer_shoup/cramer_shoup.hpp"
#include "schemes/cs_smes/cs_smes.hpp"
#include "schemes/ed25519/ed25519.hpp"
#include "schemes/elgamal/elgamal.hpp"
#include "schemes/hashed_elgamal/hashed_elgamal.hpp"
#include "schemes/smes/smes.hpp"
#include "schemes/xwing/xwing.hpp"

#include <map>
#include <mutex>

namespace pkx {
namespace {

struct Family {
    std::string_view name;
    /// Returns null for parameters that it does not know, and throws a usage Error for ones that it
    /// refuses for a reason. It is quick: tables are built when a key is made or loaded.
    std::unique_ptr<Scheme> (*make)(std::string_view parameters);
    std::string_view default_parameters;
    std::vector<std::string_view> listed_parameters;
};

const std::vector<Family>& families() {
    // clang-format off
    static const std::vector<Family> table{
        {"xwing",          make_xwing,          "",             {""}},
        {"cs",             make_cs,             "ristretto255", {"ristretto255", "ffdhe2048", "ffdhe3072", "ffdhe4096"}},
        {"short-cs",       make_short_cs,       "ristretto255", {"ristretto255", "ffdhe2048", "ffdhe3072", "ffdhe4096"}},
        {"linear-cs",      make_linear_cs,      "ristretto255", {"ristretto255", "ffdhe2048", "ffdhe3072", "ffdhe4096"}},
        {"fast-short-cs",  make_fast_short_cs,  "ffdhe3072",    {"ffdhe2048", "ffdhe3072", "ffdhe4096"}},
        {"fast-linear-cs", make_fast_linear_cs, "ffdhe3072",    {"ffdhe2048", "ffdhe3072", "ffdhe4096"}},
        {"hashed-elgamal", make_hashed_elgamal, "3072x8",       {"2048x1", "2048x8", "3072x1", "3072x8", "4096x1", "4096x8"}},
        {"smes",           make_smes,           "12",           {"7", "8", "9", "12", "14"}},
        {"cs-smes",        make_cs_smes,        "12",           {"9", "12", "14"}},
        {"elgamal",        make_elgamal,        "ristretto255", {"ristretto255", "t30-q128", "t30-q64", "t30-q32", "t6-q1024", "t6-q176"}},
        {"calc",           make_calc,           "ristretto255", {"ristretto255", "same-r-1024", "same-r-2048"}},
        {"ed25519",        make_ed25519,        "",             {""}},
    };
    // clang-format on
    return table;
}

std::string full_name(std::string_view family, std::string_view parameters) {
    return std::string(family) + (parameters.empty() ? "" : ":") + std::string(parameters);
}

std::unique_ptr<Scheme> make_scheme(std::string_view name) {
    const std::size_t colon = name.find(':');
    for (const Family& family : families()) {
        if (family.name != name.substr(0, colon)) continue;
        return family.make(colon == std::string_view::npos ? family.default_parameters
                                                           : name.substr(colon + 1));
    }
    return nullptr;
}

Error unknown_scheme(std::string_view name) {
    std::vector<std::string> known = listed_scheme_names();
    for (const Family& family : families()) known.emplace_back(family.name);
    return {Fault::usage, "unknown scheme " + quote(name),
            did_you_mean(name, known) + "check the name against the known schemes", Topic::schemes};
}

} // namespace

const Scheme& find_scheme(std::string_view name) {
    static std::recursive_mutex mutex; // one scheme may be built from another
    static std::map<std::string, std::unique_ptr<Scheme>, std::less<>> made;
    const std::scoped_lock lock(mutex);
    if (const auto found = made.find(name); found != made.end()) return *found->second;
    std::unique_ptr<Scheme> scheme = make_scheme(name);
    if (!scheme) throw unknown_scheme(name);
    // Under its canonical name, so that one scheme is one object however it was spelled.
    const std::string canonical = scheme->name();
    return *made.try_emplace(canonical, std::move(scheme)).first->second;
}

const Scheme& find_stored_scheme(std::string_view name) {
    try {
        const Scheme& scheme = find_scheme(name);
        if (scheme.name() == name) return scheme;
        throw unknown_scheme(name);
    } catch (const Error& error) {
        throw Error(Fault::bad_input, error.cause(), "it may need a newer release of pkx");
    }
}

std::unique_ptr<Scheme> fresh_copy_of(const Scheme& scheme) {
    return make_scheme(scheme.name());
}

std::vector<std::string> listed_scheme_names() {
    std::vector<std::string> names;
    for (const Family& family : families()) {
        for (const std::string_view parameters : family.listed_parameters) {
            names.push_back(full_name(family.name, parameters));
        }
    }
    return names;
}

} // namespace pkx
