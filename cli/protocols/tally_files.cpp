#include "cli/protocols/tally_files.hpp"

#include "cli/options.hpp"
#include "cli/protocols/lists.hpp"

namespace pkx::cli {

tally::Transcript read_tally_file(Input& input, std::initializer_list<std::string_view> types) {
    const EnvelopeReader reader = read_envelope(input, types);
    const Object& object = reader.object();
    return concerning(input.name(), [&] {
        return tally::Transcript::decode(object.type->name, find_stored_group(object.scheme),
                                         object.body, input.name());
    });
}

std::vector<tally::Transcript> read_tally_operands(const Arguments& arguments, std::size_t limit) {
    std::vector<std::string> paths = arguments.operands();
    if (paths.empty()) paths.emplace_back("-");
    std::vector<tally::Transcript> files;
    std::size_t count = 0;
    for (const std::string& path : paths) {
        Input input(path);
        files.push_back(read_tally_file(
            input, {tally::list_type, tally::contribution_type, tally::transcript_type}));
        count += files.back().result().count;
        if (count > limit) throw list_too_long();
    }
    return files;
}

TallyOutput::TallyOutput(const Arguments& arguments, std::size_t list_bytes,
                         std::size_t transcript_bytes)
    : format_(chosen_format(arguments).value_or(Format::binary)),
      transcript_path_(arguments.value("transcript")) {
    const std::size_t largest = transcript_path_ ? transcript_bytes : list_bytes;
    if (format_ == Format::json && largest > most_json_plaintext_bytes) throw too_large_for_json();
    if (largest > tally::most_transcript_bytes) {
        throw Error(Fault::bad_input, "the transcript would be past the limit of 2 GiB",
                    "give fewer lists, or a transcript's result in place of the transcript");
    }
    if (transcript_path_) {
        if (is_same_destination(*transcript_path_, arguments.value("output").value_or("-"))) {
            throw Error(Fault::usage, "the transcript and the list would go to the same place",
                        "give --transcript and -o a file each");
        }
        transcript_.emplace(*transcript_path_, content_of(format_), replace_policy(arguments));
        transcript_->make_private(); // the key's holder could open every list in it
    }
    list_.emplace(arguments, content_of(format_));
}

void TallyOutput::save(std::string_view type, const tally::Transcript& transcript) {
    // The transcript is safe first, since a mix cannot be proved afterwards.
    if (transcript_) {
        write(*transcript_, tally::transcript_type, transcript);
        if (transcript_path_ != "-") remember_input(*transcript_path_); // a link may lead there
    }
    write(*list_, type, transcript);
}

void TallyOutput::write(Output& out, std::string_view type,
                        const tally::Transcript& transcript) const {
    const SecretBytes body = transcript.encode(type);
    write_object(out, format_, {type, transcript.result().scheme->name(), body});
    out.commit();
}

} // namespace pkx::cli
