#include "cli/calc/servers.hpp"

#include "cli/calc/table_files.hpp"
#include "cli/io/process.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "protocols/calc/servers.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>

namespace pkx::cli {
namespace {

constexpr std::uint64_t default_timeout = 60;
constexpr std::uint64_t longest_timeout = 86400;

/// The calculation server talks to both of the others, so it is the one that can tell which has
/// stalled. They wait a little longer, to hear it out.
constexpr Seconds time_to_hear(2);

Seconds timeout_of(const Arguments& arguments) {
    return Seconds(arguments.number("timeout", 1, longest_timeout).value_or(default_timeout));
}

/// A server of this program's, with the owner's settings.
Launch own_server(const Arguments& arguments, std::vector<std::string> words) {
    words.insert(words.begin(), {"calc", "serve"});
    for (const std::string name : {"timeout", "threads", "backend", "transformation-server"}) {
        if (const auto value = arguments.value(name)) words.push_back("--" + name + '=' + *value);
    }
    return Launch::self(std::move(words));
}

/// The unlocked key goes straight to its server, past the disk and the calculation server.
Descriptor stream_holding(const SecretKey& key) {
    auto [ours, theirs] = socket_pair();
    MemorySink bytes;
    write_secret_key(bytes,
                     SecretKey(key.scheme(), to_secret_bytes(key.bytes()), key.fingerprint()),
                     Format::binary);
    ours.write(bytes.view()); // far less than a socket holds
    return std::move(theirs);
}

/// Runs a server on the standard streams, and passes any failure on to whoever started it.
void serve(const std::string& client, Seconds patience,
           const std::function<void(calc::Channel&, Rng&)>& work) {
    if (isatty(STDIN_FILENO) == 1 || isatty(STDOUT_FILENO) == 1) {
        throw Error(Fault::usage, "a server talks to another pkx, not to a terminal",
                    "let 'pkx calc run' start it, and do not give ssh the -t option");
    }
    Link link(Descriptor::duplicate(STDIN_FILENO, "standard input"),
              Descriptor::duplicate(STDOUT_FILENO, "standard output"), client, patience);
    try {
        Rng rng = Rng::system();
        work(link.channel(), rng);
    } catch (...) {
        const Error error = current_error();
        link.channel().send_failure(error);
        if (!link.channel().has_heard()) throw;
        // The owner prints the error, and often shares this process's standard error.
        throw ReportedElsewhere{error.fault()};
    }
}

} // namespace

Option timeout_option() {
    return {"timeout", 0, "SECONDS", "Give up on a party that is silent this long (default: 60)"};
}

bool Servers::tables_are_local(const Arguments& arguments) {
    if (arguments.has("calculation-server") && arguments.has("transformation-server")) {
        throw Error(Fault::usage, "a calculation server starts its own transformation server",
                    "move --transformation-server into the command of --calculation-server");
    }
    return !arguments.has("calculation-server");
}

Servers::Servers(const Arguments& arguments, const SecretKey& key) {
    const Seconds patience = timeout_of(arguments) + time_to_hear;
    const auto command = arguments.value("calculation-server");
    std::vector<std::string> words{"calculation", "--root=/"};
    Descriptor to_transformation;
    if (!command && !arguments.has("transformation-server")) {
        const std::string extra = std::to_string(extra_descriptor);
        Launch launch = own_server(arguments, {"transformation", "--identity=/dev/fd/" + extra});
        launch.extra = stream_holding(key);
        auto [ours, theirs] = socket_pair();
        transformation_.emplace(std::move(launch), std::move(theirs));
        to_transformation = std::move(ours);
        words.push_back("--transformation-fd=" + extra);
    }
    Launch launch = command ? Launch::shell(*command) : own_server(arguments, words);
    launch.extra = std::move(to_transformation);
    launch.leads_group = !transformation_;
    auto [ours, theirs] = socket_pair();
    calculation_.emplace(std::move(launch), std::move(theirs));
    link_.emplace(std::move(ours), "the calculation server", patience);
}

void serve_calculation(const Arguments& arguments) {
    const Seconds patience = timeout_of(arguments);
    serve("the owner", patience, [&](calc::Channel& owner, Rng& rng) {
        require_at_most_one(arguments, "transformation-server", "transformation-fd");
        const TableFolder folder(arguments.value("root").value_or("."));
        std::optional<Child> child;
        Descriptor stream;
        if (const auto fd = arguments.number("transformation-fd", 3, INT_MAX)) {
            stream = Descriptor::duplicate(static_cast<int>(*fd), "--transformation-fd");
        } else if (const auto command = arguments.value("transformation-server")) {
            auto [ours, theirs] = socket_pair();
            child.emplace(Launch::shell(*command), std::move(theirs));
            stream = std::move(ours);
        } else {
            throw Error(Fault::usage, "no transformation server is named",
                        "add --transformation-server COMMAND after 'calc serve calculation'");
        }
        Link transformation(std::move(stream), "the transformation server", patience);
        calc::serve_calculation([&](const std::string& name) { return folder.open(name); }, owner,
                                transformation.channel(), rng);
    });
}

void serve_transformation(const Arguments& arguments) {
    serve("the calculation server", timeout_of(arguments) + time_to_hear,
          [&](calc::Channel& calculation, Rng& rng) {
              calc::serve_transformation(load_secret_key(arguments), calculation, rng);
          });
}

} // namespace pkx::cli
