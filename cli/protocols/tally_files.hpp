// The files that pkx tally reads and writes.
#pragma once

#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "protocols/tally/transcript.hpp"

namespace pkx::cli {

[[nodiscard]] tally::Transcript read_tally_file(Input& input,
                                                std::initializer_list<std::string_view> types);

/// Lists, contributions and transcripts, or else standard input. It refuses as soon as their
/// results hold more than `limit` values together.
[[nodiscard]] std::vector<tally::Transcript> read_tally_operands(const Arguments& arguments,
                                                                 std::size_t limit = SIZE_MAX);

/// Where a list goes, by -o, -a and --format, and its transcript, by --transcript. Make it before
/// the work, so that a refusal is quick.
class TallyOutput {
public:
    /// The sizes are about those that the two will have.
    TallyOutput(const Arguments& arguments, std::size_t list_bytes,
                std::size_t transcript_bytes = 0);

    /// Writes its result as a list or as a contribution, and the transcript if that is wanted.
    void save(std::string_view type, const tally::Transcript& transcript);

private:
    void write(Output& out, std::string_view type, const tally::Transcript& transcript) const;

    Format format_;
    std::optional<std::string> transcript_path_;
    std::optional<Output> transcript_;
    std::optional<Output> list_;
};

} // namespace pkx::cli
