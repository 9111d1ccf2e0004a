// Plugins that recite a script, with no process behind them.
#pragma once

#include "containers/keys/context.hpp"

#include <deque>
#include <map>

namespace pkx::test {

struct ScriptedHost final : KeyHost {
    class Channel final : public age::PluginChannel {
    public:
        Channel(ScriptedHost& host, std::string_view script)
            : host_(host), script_(bytes_of(script)) {}

        void send(ByteView bytes) override { host_.sent += text_of(bytes); }
        std::size_t receive(MutableByteView out) override {
            return script_.read(out.first(std::min(out.size(), host_.bytes_at_once)));
        }
        void tell(std::string_view message) override { host_.shown.emplace_back(message); }
        std::optional<SecretBytes> ask(std::string_view question) override {
            tell(question);
            if (host_.answers.empty()) return std::nullopt;
            SecretBytes answer = to_secret_bytes(bytes_of(host_.answers.front()));
            host_.answers.pop_front();
            return answer;
        }
        std::optional<SecretBytes> ask_secret(std::string_view question) override {
            return ask("secret " + std::string(question));
        }

    private:
        ScriptedHost& host_;
        MemorySource script_;
    };

    SecretBytes ask_passphrase(const std::string& /*prompt*/) override { return {}; }
    std::unique_ptr<age::PluginChannel> start_plugin(const std::string& program,
                                                     std::string_view machine) override {
        started.push_back(program + ' ' + std::string(machine));
        return std::make_unique<Channel>(*this, scripts.at(program));
    }

    std::map<std::string, std::string> scripts; ///< all that each program says
    std::deque<std::string> answers;            ///< what the person types
    std::size_t bytes_at_once = SIZE_MAX;

    std::vector<std::string> started;
    std::string sent;
    std::vector<std::string> shown;
};

} // namespace pkx::test
