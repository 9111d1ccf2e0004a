#include "cli/commands/commands.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/options.hpp"
#include "stream/pipeline.hpp"

namespace pkx::cli {
namespace {

/// Through the pipeline, so that decoding and encoding overlap.
void copy(Source& from, Sink& to, Progress& progress) {
    const auto unchanged = [](const Batch& batch, BatchOutput& output) {
        copy_bytes(batch.input, output.space);
        output.ready = output.space;
    };
    const Pipeline pipeline{.unit_size = 1, .units_per_batch = 256 * KiB, .make_transform = [&] {
                                return Transform(unchanged);
                            }};
    pipeline.run(from, to, progress);
}

void run_convert(const Arguments& arguments) {
    const std::optional<Format> format = chosen_format(arguments);
    if (!format)
        throw Error(Fault::usage, "no format is given", "add --format binary, json or armor");
    Input input(arguments.input_path());
    EnvelopeReader reader = read_envelope(input);
    Output out(arguments, content_of(*format));
    if (reader.object().type->is_secret) out.make_private();
    concerning(input.name(), [&] {
        EnvelopeWriter writer(out, *format, reader.object());
        ProgressBar progress("converting", ProgressBar::Unit::bytes, !out.is_terminal());
        copy(reader.payload(), writer, progress);
        input.require_unchanged();
        writer.finish();
    });
    out.commit();
}

} // namespace

Command convert_command() {
    return {
        .name = "convert",
        .summary = "Change a file's format, without a key",
        .description = {"Spells any pkx object in FILE, or on standard input, as binary, JSON or "
                        "armor. Nothing is lost, so converting back gives the same bytes. JSON "
                        "holds at most 64 MiB of plaintext. A payload is copied as it is: only "
                        "'pkx decrypt --check' can tell whether it is intact."},
        .options = {format_option("Write in this format"), armor_option(), output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Turn an encrypted file into text",
                      "pkx convert --format armor notes.txt.pkx"}},
        .run = run_convert,
    };
}

} // namespace pkx::cli
