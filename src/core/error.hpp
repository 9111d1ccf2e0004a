// The one exception type.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pkx {

/// What went wrong. The values are the exit codes that pkx(1) promises.
enum class Fault {
    system = 1,    ///< a missing file, an I/O error, a full disk
    usage = 2,     ///< wrong usage, or refused for safety
    wrong_key = 3, ///< no given key or passphrase opens it
    bad_input = 4, ///< damaged, altered, foreign, too new or past a limit
};

enum class Topic : std::uint8_t; // in topic.hpp

/// A cause and a remedy, one line each, in lower case and without a full stop.
class Error : public std::runtime_error {
public:
    Error(Fault fault, const std::string& cause, const std::string& remedy, Topic topic = {})
        : std::runtime_error(cause), fault_(fault), topic_(topic), remedy_(remedy) {}

    [[nodiscard]] Fault fault() const { return fault_; }
    [[nodiscard]] std::string cause() const { return what(); }
    [[nodiscard]] std::string remedy() const { return remedy_.what(); }
    [[nodiscard]] Topic topic() const { return topic_; }

    /// The same error, said of a named thing such as a file.
    [[nodiscard]] Error about(const std::string& subject) const {
        return {fault_, subject + ": " + cause(), remedy(), topic_};
    }

private:
    Fault fault_;
    Topic topic_;
    std::runtime_error remedy_; // copies without throwing, unlike a string
};

[[nodiscard]] inline Error damaged(const std::string& cause) {
    return {Fault::bad_input, cause, "get an intact copy from its source or from a backup"};
}

/// Runs `action`, and says of any Error that it is about `subject`.
template <class Action>
decltype(auto) concerning(const std::string& subject, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        // A system fault names its own file, which may be another.
        if (error.fault() == Fault::system) throw;
        throw error.about(subject);
    }
}

} // namespace pkx
