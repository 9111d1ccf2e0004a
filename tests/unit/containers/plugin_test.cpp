// The plugin protocol, against plugins that recite a script.
#include "containers/keys/plugin.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/x25519.hpp"
#include "containers/strength.hpp"
#include "schemes/registry.hpp"
#include "support/keys.hpp"
#include "support/plugin.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

const std::string done = "-> done\n\n";
const std::string one_stanza = "-> recipient-stanza 0 mock a b\nAAAA\n";
const std::string zero_file_key = "-> file-key 0\nAAAAAAAAAAAAAAAAAAAAAA\n";

std::optional<age::FileKey> unwrap_with(const std::string& script, ScriptedHost& host) {
    host.scripts["age-plugin-mock"] = script;
    return age::plugin_identity("mock", {"", host})
        ->unwrap_age({{"X25519", {"share"}, {1, 2, 3}}, {"other"}}, Progress::ignored());
}

std::unique_ptr<Recipient> reciting(const std::string& name, const std::string& script,
                                    ScriptedHost& host) {
    host.scripts["age-plugin-" + name] = script;
    return parse_recipient(Bech32{"age1" + name}.encode(), {"", host});
}

/// What was sent, without its second command, which is random grease.
std::string without_grease(std::string sent) {
    const std::size_t start = sent.find("-> grease-");
    REQUIRE(start != std::string::npos);
    return sent.erase(start, sent.find("-> ", start + 1) - start);
}

std::string replies_in(const ScriptedHost& host) {
    return host.sent.substr(host.sent.find(done) + done.size());
}

} // namespace

TEST_CASE("a plugin is given its identity and every stanza") {
    ScriptedHost host;
    host.bytes_at_once = GENERATE(1U, 4096U);
    CHECK(unwrap_with(zero_file_key + done, host).has_value());
    CHECK(host.started == std::vector<std::string>{"age-plugin-mock identity-v1"});
    CHECK(without_grease(host.sent) == "-> add-identity " + Bech32{"AGE-PLUGIN-MOCK-"}.encode() +
                                           "\n\n"
                                           "-> recipient-stanza 0 X25519 share\nAQID\n"
                                           "-> recipient-stanza 0 other\n\n"
                                           "-> done\n\n"
                                           "-> ok\n\n");
    CHECK_FALSE(unwrap_with(done, host).has_value());
}

TEST_CASE("a plugin wraps to a recipient or to an identity, which its id does not show") {
    Rng rng = seeded(1);
    ScriptedHost host;
    const std::string script = one_stanza + "-> labels y x\n\n" + one_stanza + done;
    const std::string rest = "\n\n-> wrap-file-key\nAAAAAAAAAAAAAAAAAAAAAA\n"
                             "-> extension-labels\n\n-> done\n\n-> ok\n\n-> ok\n\n-> ok\n\n";
    const auto recipient = reciting("mock", script, host);
    const age::Wrapped wrapped = recipient->wrap_for_age({}, rng);
    CHECK(without_grease(host.sent) == "-> add-recipient " + recipient->facts().id + rest);
    CHECK(wrapped.labels == age::Labels{"x", "y"});
    REQUIRE(wrapped.stanzas.size() == 2);
    CHECK(wrapped.stanzas[1].text() == "-> mock a b\nAAAA\n");

    host.sent.clear();
    const std::string secret = Bech32{"AGE-PLUGIN-MOCK-", {1, 2, 3}}.encode();
    const Recipients own = identities_in(secret, host).at(0)->recipients();
    (void)own.at(0)->wrap_for_age({}, rng);
    CHECK(without_grease(host.sent) == "-> add-identity " + secret + rest);
    CHECK(host.started.back() == "age-plugin-mock recipient-v1");
    CHECK(own[0]->facts().id.find(secret.substr(17)) == std::string::npos);
    CHECK_FALSE(own[0]->facts().has_public_key);
}

TEST_CASE("each request gets the reply that the protocol names") {
    const std::string confirm = "-> confirm eWVz bm8\naGk\n";
    const std::string confirm_only = "-> confirm eWVz\naGk\n";
    const auto [request, answers, reply] =
        GENERATE_COPY(table<std::string, std::deque<std::string>, std::string>({
            {"-> msg\naGk\n", {}, "-> ok\n\n"},
            {"-> request-public\naGk\n", {"abc"}, "-> ok\nYWJj\n"},
            {"-> request-secret\naGk\n", {"abc"}, "-> ok\nYWJj\n"},
            {"-> request-secret\naGk\n", {""}, "-> ok\n\n"},
            {"-> request-secret\naGk\n", {}, "-> fail\n\n"},
            {confirm, {"1"}, "-> ok yes\n\n"},
            {confirm, {"", " 2 "}, "-> ok no\n\n"},
            {confirm, {}, "-> fail\n\n"},
            {confirm_only, {"2", "2", "2", "1"}, "-> fail\n\n"},
            {"-> some-grease x\naGk\n", {}, "-> unsupported\n\n"},
            {"-> labels x\n\n", {}, "-> unsupported\n\n"},
        }));
    ScriptedHost host;
    host.answers = answers;
    CHECK_FALSE(unwrap_with(request + done, host).has_value());
    CHECK(replies_in(host) == reply);
    CHECK(host.shown.empty() == (reply == "-> unsupported\n\n"));
    if (!host.shown.empty()) {
        CHECK(host.shown[0].starts_with(request.starts_with("-> request-secret") ? "secret hi"
                                                                                 : "hi"));
    }
}

TEST_CASE("a plugin's error is acknowledged, and keeps its kind") {
    const auto [culprit, fault] = GENERATE(table<std::string, Fault>({
        {"identity 0", Fault::wrong_key},
        {"stanza 0 1", Fault::wrong_key},
        {"recipient 0", Fault::bad_input},
        {"internal", Fault::system},
    }));
    ScriptedHost host;
    const std::string script = "-> error " + culprit + "\naGk\n" + zero_file_key + done;
    CHECK(fault_of([&] { (void)unwrap_with(script, host); }) == fault);
    CHECK(replies_in(host) == "-> ok\n\n");
}

TEST_CASE("nothing is taken from a plugin that breaks the protocol") {
    Rng rng = seeded(1);
    ScriptedHost host;
    const std::array when_unwrapping{
        zero_file_key,
        zero_file_key + zero_file_key + done,
        "-> file-key 1\nAAAAAAAAAAAAAAAAAAAAAA\n" + done,
        "-> file-key\nAAAAAAAAAAAAAAAAAAAAAA\n" + done,
        "-> file-key 0\nAAAA\n" + done,
        "-> confirm\n\n" + done,
        "-> confirm !\n\n" + done,
        "hello\n" + done,
    };
    for (const std::string& script : when_unwrapping) {
        CAPTURE(script);
        CHECK(fault_of([&] { (void)unwrap_with(script, host); }) == Fault::system);
    }
    const std::array when_wrapping{
        done,
        one_stanza,
        "-> recipient-stanza 0\n\n" + done,
        "-> recipient-stanza 1 mock\n\n" + done,
        one_stanza + "-> labels\n\n-> labels\n\n" + done,
        one_stanza + "-> labels x x\n\n" + done,
    };
    for (const std::string& script : when_wrapping) {
        CAPTURE(script);
        const auto recipient = reciting("mock", script, host);
        CHECK(fault_of([&] { (void)recipient->wrap_for_age({}, rng); }) == Fault::system);
    }
}

TEST_CASE("a plugin's name cannot lead out of a folder") {
    ScriptedHost host;
    for (const std::string name : {"", "../x", "a/b", "a\\b", "a;b", "$x"}) {
        CAPTURE(name);
        CHECK(fault_of([&] { (void)age::plugin_identity(name, {"", host}); }) == Fault::usage);
        CHECK(fault_of([&] { (void)reciting(name, done, host); }) == Fault::bad_input);
    }
    CHECK(fault_of([&] { (void)identities_in(Bech32{"AGE-PLUGIN-../X-"}.encode(), host); }) ==
          Fault::bad_input);
    CHECK(age::plugin_identity("A1.b_c+d-", {"", host})->recipients().at(0)->facts().kind ==
          "age-plugin-a1.b_c+d-");
}

TEST_CASE("a plugin's labels bind in both containers") {
    Rng rng = seeded(1);
    ScriptedHost host;
    const FileFormat format{GENERATE(Container::pkx, Container::age)};
    const KeyPair xwing = generate_keys(find_scheme("xwing"), rng);
    const auto named = [&](const std::string& name) -> std::unique_ptr<Recipient> {
        if (name == "xwing") return scheme_recipient(xwing.public_key, 1);
        if (name == "x25519") return age::x25519_recipient(random_bytes(rng, 32));
        const std::string labels = name == "plain" ? "" : "-> labels " + name + "\n\n";
        const std::string program = "mock" + std::to_string(host.scripts.size());
        if (name == "scrypt")
            return reciting(program, "-> recipient-stanza 0 scrypt\n\n" + done, host);
        return reciting(program, one_stanza + labels + done, host);
    };
    const auto mix = [&](const char* first, const char* second, Rules rules = Rules::pkx) {
        RecipientList list;
        list.add(named(first));
        list.add(named(second));
        const auto fault = fault_of([&] { (void)encrypted({list, format, rules}, {}, rng); });
        REQUIRE(fault.value_or(Fault::usage) == Fault::usage);
        return !fault;
    };
    CHECK(mix("plain", "x25519"));
    CHECK(mix("plain", "xwing"));
    CHECK(mix("postquantum", "xwing"));
    CHECK(mix("a b", "b a"));
    CHECK_FALSE(mix("x25519", "postquantum"));
    CHECK_FALSE(mix("postquantum", "plain"));
    CHECK_FALSE(mix("a b", "a"));
    CHECK_FALSE(mix("xwing", "alone"));
    if (format.container == Container::age) {
        CHECK_FALSE(mix("plain", "xwing", Rules::age));
        CHECK_FALSE(mix("scrypt", "x25519"));
    }
}

TEST_CASE("plugins cannot make a header that no reader would take") {
    Rng rng = seeded(1);
    ScriptedHost host;
    std::string many;
    for (int i = 0; i < 600; ++i) many += one_stanza;
    const age::Stanza large{"recipient-stanza", {"0", "mock"}, SecretBytes(750 * KiB)};
    for (const auto& [script, count] : {std::pair{many, 2}, std::pair{large.text(), 17}}) {
        RecipientList list;
        for (int i = 0; i < count; ++i) list.add(reciting(std::to_string(i), script + done, host));
        for (const Container container : {Container::pkx, Container::age}) {
            CHECK(fault_of([&] {
                      (void)encrypted({list, {container}}, {}, rng);
                  }) == Fault::bad_input);
        }
    }
}

TEST_CASE("what a plugin's key withstands is not guessed") {
    Rng rng = seeded(1);
    ScriptedHost host;
    const auto verdict_beside = [&](const char* scheme) {
        Recipients list = only(reciting("mock", done, host));
        if (scheme != nullptr) {
            list.push_back(scheme_recipient(generate_keys(find_scheme(scheme), rng).public_key, 1));
        }
        return judge(list);
    };
    CHECK_FALSE(verdict_beside(nullptr).remark);
    CHECK_FALSE(verdict_beside("cs").remark);
    CHECK(verdict_beside("xwing").remark ==
          "the file is quantum-resistant only if the key of age-plugin-mock is");

    using Kinds = std::vector<std::string>;
    CHECK(quantum_resistance_of(Kinds{"xwing", "age:mlkem768p256tagv2"}) == true);
    CHECK(quantum_resistance_of(Kinds{"xwing", "age:mock"}) == std::nullopt);
    CHECK(quantum_resistance_of(Kinds{"mock"}) == std::nullopt);
    for (const char* classical : {"X25519", "age:p256tagv2", "ssh-rsa", "cs:ristretto255"}) {
        CHECK(quantum_resistance_of(Kinds{"mock", classical}) == false);
    }
}

} // namespace pkx::test
