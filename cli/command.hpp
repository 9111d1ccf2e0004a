// A subcommand, described once. The parser, the help, the completions and the man pages all read
// this description.
#pragma once

#include "core/whole_number.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pkx::cli {

/// What the shell offers for a value.
enum class Offer { nothing, files, schemes, shells };

struct Option {
    std::string_view name;  ///< as in "output", for --output
    char letter = 0;        ///< as in 'o', for -o
    std::string_view value; ///< as in "OUT"; empty for a flag
    std::string_view help;
    Offer offer = Offer::nothing;
    bool repeats = false;
    bool required = false;
    std::vector<std::string_view> choices; ///< if there are any, nothing else is accepted
};

struct Operands {
    static constexpr std::size_t any_number = SIZE_MAX;

    std::string_view usage; ///< as in "[FILE...]"
    std::size_t least = 0;
    std::size_t most = 0;
    Offer offer = Offer::files;
};

/// A test runs every example with bash, in order, in a folder that its fixture describes.
struct Example {
    std::string_view purpose;
    std::string_view commands; ///< one or more lines
};

class Arguments;

struct Command {
    std::string_view name;
    std::string_view summary;
    std::vector<std::string_view> description; ///< paragraphs
    std::vector<Option> options;
    Operands operands;
    std::vector<Example> examples;
    /// Failure is an Error. Null in a command that only groups subcommands.
    void (*run)(const Arguments&) = nullptr;
    /// For a command that follows another program's rules, and so takes no shared option. It
    /// returns nothing if help was asked for.
    std::optional<Arguments> (*own_parser)(const Command&, std::span<const std::string>) = nullptr;
    std::vector<Command> subcommands;
};

/// A parsed command line. Options go by their long names.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

    Arguments(Values given, std::vector<std::string> operands)
        : given_(std::move(given)), operands_(std::move(operands)) {}

    [[nodiscard]] bool has(std::string_view name) const { return given_.contains(name); }
    [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    /// Anything but a whole number in the range is a usage Error.
    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name, std::uint64_t least,
                                                      std::uint64_t most) const;

    [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
    /// The first operand, or "-" for standard input.
    [[nodiscard]] std::string input_path() const { return operands_.empty() ? "-" : operands_[0]; }

private:
    Values given_;
    std::vector<std::string> operands_;
};

} // namespace pkx::cli
