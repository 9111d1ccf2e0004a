#include "protocols/vote/answers.hpp"

namespace pkx::vote {
namespace {

/// More could overflow.
constexpr std::size_t most_digits = 19;

} // namespace

std::optional<std::uint64_t> answer_named(const Election& election, std::string_view text) {
    std::uint64_t answer = 0;
    ct::Mask is_valid = ct::Mask::no();
    const auto offer = [&](std::string_view word, std::uint64_t meaning) {
        const ct::Mask matches = ct::equal(bytes_of(text), bytes_of(word));
        answer = matches.select(meaning, answer);
        is_valid |= matches;
    };
    const Rules& rules = election.rules();
    if (!election.has_trustees()) {
        for (const char* no : {"no", "0"}) offer(no, 0);
        for (const char* yes : {"yes", "1"}) offer(yes, 1);
    } else if (!rules.options.empty()) {
        for (std::size_t i = 0; i < rules.options.size(); ++i) offer(rules.options[i], i);
    } else if (!text.empty() && text.size() <= most_digits) {
        is_valid = ct::Mask::yes();
        for (const std::uint8_t character : bytes_of(text)) {
            const std::uint64_t digit = std::uint64_t{character} - '0';
            is_valid &= ct::less(digit, 10);
            answer = 10 * answer + digit;
        }
        is_valid &= ~ct::less(rules.largest_number, answer);
    }
    // The verdict is the same for every vote that is cast.
    if (!ct::declassify(is_valid)) return std::nullopt;
    return answer;
}

} // namespace pkx::vote
