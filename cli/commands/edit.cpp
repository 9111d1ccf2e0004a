#include "cli/commands/commands.hpp"
#include "cli/io/memory_folder.hpp"
#include "cli/io/output.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/process.hpp"
#include "cli/io/terminal.hpp"
#include "cli/opener.hpp"
#include "cli/sealer.hpp"
#include "formats/mail.hpp"
#include "stream/message_digest.hpp"

#include <cstdlib>

namespace pkx::cli {
namespace {

/// Left to itself, Vim keeps deleted lines and its undo history on disk. $0 is the editor's name.
constexpr const char* forgetful_vim = R"sh(
case $(realpath "$(command -v "$0")" 2>/dev/null) in
*/vim | */vim.* | */[gn]vim) set -- -n -i NONE -c 'set noundofile nobackup nowritebackup' "$@" ;;
esac
)sh";

std::string editor_command() {
    for (const char* variable : {"VISUAL", "EDITOR"}) {
        if (const char* command = std::getenv(variable); command != nullptr && command[0] != '\0') {
            return command;
        }
    }
    return "vi";
}

void run_editor(const std::string& path) {
    const std::string command = editor_command();
    Launch launch = Launch::shell(forgetful_vim + command + " \"$@\"");
    launch.arguments.insert(launch.arguments.end(), {command.substr(0, command.find(' ')), path});
    Child editor(std::move(launch));
    const OnFatalSignal on_signal([&] { editor.ask_to_end(); });
    const KeyboardSignalsIgnored for_the_editor;
    if (const int status = editor.wait(); status != 0) {
        throw Error(Fault::system,
                    "the editor, " + command + ", ended with status " + std::to_string(status),
                    "the file is as it was; VISUAL or EDITOR chooses the editor");
    }
}

Digest digest_of(const std::string& path) {
    Input file(path);
    return message_digest(file, Progress::ignored());
}

void require_editable(FileReader& file, const Arguments& arguments) {
    if (file.custody() != nullptr) {
        throw Error(Fault::usage,
                    "it has a threshold, and whoever has opened it once could open every edit",
                    "decrypt it, and encrypt the new text afresh with --threshold");
    }
    if (arguments.has("sign") && file.format().container == Container::age) {
        throw Error(Fault::usage, "an age file cannot have a signature",
                    "make it a pkx file with 'pkx rekey --sign'");
    }
    require_signature_settled(file, arguments);
}

/// The edited plaintext, and the file that it came from.
struct Edit {
    const FileReader& original;
    const Signatory* sender;
    MemoryFolder& folder;

    void save(Output& out) const {
        Input edited(folder.file());
        Rng rng = Rng::system();
        original.begin_revision(sender, out, rng)->encrypt(edited, Progress::ignored());
        out.commit();
    }

    /// Saves it somewhere else, and says where.
    [[nodiscard]] std::string rescue(const std::string& path) const {
        const std::string name = "/edited-" + to_hex(bytes_of(std::array{Rng::system().u64()})) +
                                 std::string(suffix_of(original.format().container));
        for (const std::string& place : {folder_of(path), folder.parent()}) {
            try {
                const std::string copy = place + name;
                Output out(copy, Content::binary, Replace::nothing);
                out.make_private();
                save(out);
                return "your edit is in " + copy + ", encrypted to the same recipients" +
                       (place == folder.parent() ? "; move it to a disk" : "");
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next place may do
            }
        }
        folder.keep();
        return "your edit is in memory, as the plaintext " + folder.file() +
               "; encrypt it, and remove its folder";
    }
};

void run_edit(const Arguments& arguments) {
    if (!occupant_of(arguments.input_path())) {
        throw Error(Fault::system, "there is no file " + arguments.input_path(),
                    "check the path; to start one: pkx encrypt -r PUB -o FILE < /dev/null");
    }
    Input input(arguments.input_path());
    input.require_rewritable("decrypt it, and encrypt the new text afresh");
    const std::string& path = input.name();
    const Opener opener(arguments);
    PeekSource source(input);
    const auto file = concerning(path, [&] { return read_encrypted_file(source); });
    concerning(path, [&] { require_editable(*file, arguments); });
    // Opened now, so that no work goes into a file that is locked or cannot be replaced.
    Output out(path, content_of(file->format().spelling), Replace::own_input);
    const auto sender = chosen_sender(arguments);

    // The editor goes by the name, as in secrets.yaml.
    const std::string name = last_name_of(path);
    MemoryFolder folder(without_suffix(name).value_or(name));
    concerning(path, [&] {
        opener.unlock(*file);
        opener.check_sender(*file);
        Output plaintext(folder.file(), Content::plaintext, Replace::nothing);
        file->payload().decrypt(plaintext);
        if (file->has_other_text()) throw other_text_would_be_lost();
        plaintext.commit();
    });

    if (const auto signer = unchecked_signer(*file, sender.get(), arguments)) {
        warn(path + " is signed by " + *signer + ", and all of it will now pass for yours",
             "--from names the senders that you trust");
    }

    const Digest before = digest_of(folder.file());
    run_editor(folder.file());
    if (digest_of(folder.file()) == before) return note(path + " is unchanged");
    const Edit edit{*file, sender.get(), folder};
    try {
        edit.save(out);
    } catch (...) {
        const Error error = current_error();
        throw Error(error.fault(), error.cause(), edit.rescue(path));
    }
    note("saved " + path);
}

} // namespace

Command edit_command() {
    std::vector<Option> options{identities_option(), sender_option()};
    std::ranges::move(resigning_options(), std::back_inserter(options));
    return {
        .name = "edit",
        .summary = "Change an encrypted file in your editor",
        .description =
            {"Opens the plaintext of FILE in $VISUAL, $EDITOR or vi, and saves the result to the "
             "same recipients, whose keys it does not need. If nothing changed, or the editor "
             "fails, or a signal ends pkx, FILE is left alone. If FILE cannot be replaced, the "
             "edit is saved, encrypted, "
             "under another name.",
             "The plaintext lies in a private folder in memory, under $XDG_RUNTIME_DIR, $TMPDIR, "
             "/dev/shm or /tmp, which is removed afterwards. Vim is told to keep no history; pkx "
             "cannot stop another editor from keeping copies elsewhere, or the system from "
             "swapping. An editor that returns at once must "
             "be "
             "told to wait, as in EDITOR='code --wait'.",
             "The header and the file key stay, so whoever could open FILE can open the result. "
             "That includes anyone whom its author added: --from shows who that was, and 'pkx "
             "rekey' sets the recipients anew. A signed file needs --sign or --unsigned, and one "
             "with a threshold is refused."},
        .options = options,
        .operands = {"FILE", 1, 1},
        .examples = {{"Change a word from a script",
                      "pkx encrypt -r alice.pub -r bob.pub -o team.txt.pkx notes.txt\n"
                      "VISUAL='sed -i.old s/a/b/' pkx edit -i alice.key team.txt.pkx"}},
        .run = run_edit,
    };
}

} // namespace pkx::cli
