#include "cli/bench/selection.hpp"

#include "cli/io/table.hpp"
#include "core/error.hpp"
#include "core/spelling.hpp"
#include "schemes/registry.hpp"

#include <fnmatch.h>
#include <strings.h>

#include <set>

namespace pkx::cli {
namespace {

constexpr std::size_t largest_message = 1024 * MiB;

bool matches(const std::string& glob, const std::string& name) {
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

void add(std::vector<Case>& to, std::vector<Case> more) {
    std::ranges::move(more, std::back_inserter(to));
}

std::size_t message_size(const std::string& text) {
    constexpr std::array<std::pair<const char*, std::size_t>, 7> units{{{"", 1},
                                                                        {"K", KiB},
                                                                        {"KiB", KiB},
                                                                        {"M", MiB},
                                                                        {"MiB", MiB},
                                                                        {"G", 1024 * MiB},
                                                                        {"GiB", 1024 * MiB}}};
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    for (const auto& [name, bytes] : units) {
        if (strcasecmp(text.c_str() + digits, name) != 0) continue;
        const auto count = parse_whole_number(text.substr(0, digits), largest_message / bytes);
        if (count && *count != 0) return *count * bytes;
    }
    throw Error(Fault::usage, "--size cannot be " + quote(text),
                "give a whole number of bytes, or of K, M or G as in 64K, from 1 to 1G");
}

std::vector<Case> all_cases(const Arguments& arguments) {
    std::vector<Case> cases;
    for (const std::string& name : listed_scheme_names())
        add(cases, scheme_cases(find_scheme(name)));
    if (!arguments.has("size")) add(cases, payload_cases(16 * MiB));
    for (const std::string& text : arguments.values("size")) {
        add(cases, payload_cases(message_size(text)));
    }
    add(cases, baseline_cases());
    return cases;
}

std::vector<Case> named_by(const std::string& glob, const std::vector<Case>& all) {
    std::vector<Case> cases;
    std::ranges::copy_if(all, std::back_inserter(cases),
                         [&](const Case& each) { return matches(glob, each.subject.scheme); });
    if (!cases.empty()) return cases;
    if (glob.find_first_of("*?[") == std::string::npos) return scheme_cases(find_scheme(glob));
    throw Error(Fault::usage, "no scheme matches " + quote(glob), "'pkx schemes' lists them all");
}

void keep_ops(std::vector<Case>& cases, const std::vector<std::string>& globs) {
    std::set<std::string_view> known;
    for (const Case& each : cases) known.insert(each.subject.op);
    for (const std::string& glob : globs) {
        if (std::ranges::any_of(cases,
                                [&](const Case& each) { return matches(glob, each.subject.op); })) {
            continue;
        }
        throw Error(Fault::usage, "the chosen schemes have no operation " + quote(glob),
                    "choose from " + joined(std::vector(known.begin(), known.end()), ", "));
    }
    std::erase_if(cases, [&](const Case& each) {
        return std::ranges::none_of(
            globs, [&](const auto& glob) { return matches(glob, each.subject.op); });
    });
}

/// The search for their primes takes seconds at least, and varies widely.
bool has_slow_keys(const Case& each) {
    const std::string& name = each.subject.scheme;
    return name.starts_with("hashed-elgamal:4096") || name == "openssl-rsa:4096";
}

} // namespace

std::vector<Case> select_cases(const Arguments& arguments) {
    const std::vector<Case> all = all_cases(arguments);
    std::vector<Case> cases;
    for (const std::string& glob : arguments.operands()) add(cases, named_by(glob, all));
    if (cases.empty()) std::ranges::remove_copy_if(all, std::back_inserter(cases), has_slow_keys);
    if (arguments.has("op")) keep_ops(cases, arguments.values("op"));
    if (arguments.has("baselines")) {
        for (const Case& peer : all) {
            const auto wants_it = [&](const Case& each) {
                return each.subject.baseline == peer.subject.scheme &&
                       each.subject.op == peer.subject.op;
            };
            if (std::ranges::any_of(cases, wants_it)) cases.push_back(peer);
        }
    }
    std::set<std::string> seen;
    std::erase_if(cases,
                  [&](const Case& each) { return !seen.insert(each.subject.label()).second; });
    return cases;
}

} // namespace pkx::cli
