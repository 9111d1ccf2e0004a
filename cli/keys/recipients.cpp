#include "cli/keys/recipients.hpp"

#include "cli/io/terminal.hpp"
#include "cli/options.hpp"
#include "containers/keys/passphrase.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/strength.hpp"
#include "formats/text.hpp"

namespace pkx::cli {
namespace {

std::optional<FileFormat> named_format(const Arguments& arguments) {
    if (!arguments.has("format")) return std::nullopt;
    if (arguments.value("format") == "age") return FileFormat{Container::age};
    return FileFormat{Container::pkx, chosen_format(arguments).value_or(Format::binary)};
}

std::unique_ptr<Recipient> load_one(const std::string& path_or_line, KeyHost& host,
                                    std::size_t files) {
    if (is_key_itself(path_or_line)) {
        return concerning("-r", [&] {
            return parse_recipient(trim(path_or_line), {"-r", host, files});
        });
    }
    Input input(path_or_line, folder_of_keys_remedy);
    return concerning(input.name(), [&] {
        return read_recipient(input, {input.name(), host, files});
    });
}

} // namespace

std::vector<Option> recipient_options() {
    return {
        {"recipient", 'r', "PUB",
         "Encrypt to this pkx, age or SSH public key, a file or a line; may be repeated",
         Offer::files, true},
        {"recipients-file", 'R', "LIST",
         "Encrypt to each key, or path of a key, in LIST; may be repeated", Offer::files, true},
        {"passphrase", 'p', "", "Encrypt with a passphrase"},
    };
}

Option file_format_option(std::string_view help) {
    Option option = format_option(help);
    option.choices.emplace_back("age");
    return option;
}

ChosenRecipients::ChosenRecipients(const Arguments& arguments, std::string_view passphrase_option,
                                   std::size_t files)
    : named_format_(named_format(arguments)), armors_(arguments.has("armor")),
      host_(arguments, passphrase_option) {
    std::set<std::string> seen;
    for (const std::string& name : arguments.values("recipient")) {
        if (seen.insert(name).second) add(only(load_one(name, host_, files)));
    }
    for (const std::string& path : arguments.values("recipients-file")) {
        Recipients listed;
        read_list_tree(path, [&](Input& list, const FollowPath& follow) {
            std::ranges::move(read_recipients(list, {list.name(), host_, files}, {}, follow),
                              std::back_inserter(listed));
        });
        add(std::move(listed));
    }
    if (arguments.has("passphrase") || host_.has_passphrase()) {
        list_.add(passphrase_recipient([this] { return host_.ask_new_passphrase(); }));
    }
    if (list_.members().empty()) {
        const PublicKey key = default_public_key(arguments);
        list_.add(concerning("the default key", [&] { return scheme_recipient(key, files); }));
        note("encrypting to your default key, " + default_key_stem() + ".pub");
    }
    const Verdict verdict = judge(list_.members());
    if (verdict.objection) require_allow_weak(*verdict.objection, arguments);
    if (verdict.remark) note(*verdict.remark);
}

void ChosenRecipients::add(Recipients recipients) {
    for (auto& recipient : recipients) list_.add(std::move(recipient));
}

FilePlan ChosenRecipients::plan(FileFormat usual) const {
    if (list_.wants_age()) usual.container = Container::age;
    FileFormat format = named_format_.value_or(usual);
    // age has no JSON, so text stays text as armor.
    const bool was_json = format.container == Container::age && format.spelling == Format::json;
    if (armors_ || was_json) format.spelling = Format::armor;
    return {list_, format};
}

} // namespace pkx::cli
