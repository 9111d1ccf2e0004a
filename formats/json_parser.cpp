#include "formats/json_parser.hpp"

#include "formats/base64.hpp"
#include "formats/text.hpp"

#include <nlohmann/json.hpp>

namespace pkx {
namespace {

using Event = Json::parse_event_t;

/// Counts the parts of a document, in the order of the text.
class Limits {
public:
    void count(Event event, int depth) {
        if (event == Event::object_start || event == Event::array_start) {
            if (depth >= most_nesting) throw past_json_limit("32 levels of nesting");
            if (++records_ > most_json_records) throw past_json_limit("16,384 records");
            members_.at(depth + 1) = 0;
        }
        if (event == Event::key && ++members_.at(depth) > most_members) {
            throw past_json_limit("256 fields in one record");
        }
        if (event == Event::value && ++values_ > most_values) {
            throw past_json_limit("262,144 values");
        }
    }

    void count_all(const Json& value, int depth) {
        if (!value.is_structured()) return count(Event::value, depth);
        count(Event::object_start, depth);
        for (const Json& item : value) {
            if (value.is_object()) count(Event::key, depth + 1);
            count_all(item, depth + 1);
        }
    }

private:
    static constexpr int most_nesting = 32;
    static constexpr std::size_t most_values = 256 * KiB;
    static constexpr std::size_t most_members = 256;

    std::size_t records_ = 0;
    std::size_t values_ = 0;
    std::array<std::size_t, most_nesting + 1> members_{};
};

Error damaged_at(std::size_t offset) {
    return damaged("the JSON is damaged or cut short at offset " + std::to_string(offset));
}

/// The text as the library reads it, a character at a time. It keeps all that it has read since the
/// last value began, and makes many copies of that for an error message. So it is spared runs of
/// white space, and numbers and strings that never end.
class Feed {
public:
    explicit Feed(std::string_view text) : text_(text) {}

    /// Single-pass. The end is one without a feed.
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        char operator*() const { return feed->text_[feed->at_]; }
        Iterator& operator++() {
            feed->advance();
            return *this;
        }
        bool operator==(const Iterator& other) const { return is_end() == other.is_end(); }
        [[nodiscard]] bool is_end() const {
            return feed == nullptr || feed->at_ == feed->text_.size();
        }

        Feed* feed = nullptr;
    };

    /// How many characters the library was not given.
    [[nodiscard]] std::size_t skipped() const { return skipped_; }

    /// For when a member's name has just been read: what stands between the next two quotes, if
    /// the first opens its value.
    [[nodiscard]] std::optional<std::string_view> next_string() const {
        const std::size_t open = text_.find('"', at_);
        const std::size_t close = open == none ? none : text_.find('"', open + 1);
        if (close == none || trim(text_.substr(at_, open - at_)) != ":") return std::nullopt;
        return text_.substr(open + 1, close - open - 1);
    }
    /// Gives the library only the quotes of that string, which must hold no escape.
    void leave_out(std::string_view letters) { gap_end_ = letters.end() - text_.begin(); }

private:
    static constexpr std::size_t none = std::string_view::npos;
    static constexpr std::size_t most_digits = KiB;

    void advance() {
        if (++at_ > string_end_) pass(text_[at_ - 1]);
    }

    /// `last` was outside any string, or opened one.
    void pass(char last) {
        digits_ = last >= '0' && last <= '9' ? digits_ + 1 : 0;
        if (digits_ > most_digits) throw past_json_limit("1,024 digits in a number");
        if (last == '"') {
            if (gap_end_ >= at_) skip_to(gap_end_);
            string_end_ = closing_quote() + 1;
        } else if (is_white(last)) {
            skip_to(std::find_if_not(text_.begin() + at_, text_.end(), is_white) - text_.begin());
        }
    }

    /// The next quote that follows an even number of backslashes.
    [[nodiscard]] std::size_t closing_quote() const {
        for (std::size_t quote = text_.find('"', at_); quote != none;
             quote = text_.find('"', quote + 1)) {
            if ((quote - 1 - text_.find_last_not_of('\\', quote - 1)) % 2 == 0) return quote;
        }
        throw damaged_at(text_.size() + 1);
    }

    static bool is_white(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

    void skip_to(std::size_t place) { skipped_ += place - std::exchange(at_, place); }

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t skipped_ = 0;
    std::size_t digits_ = 0;     // in a row, just before at_
    std::size_t string_end_ = 0; // just past the latest string
    std::size_t gap_end_ = 0;    // the closing quote of the latest string left out
};

/// Calls `at_member` after the name of each of the document's own members.
Json parse(Feed& feed, const std::function<void(std::string_view)>& at_member) {
    Limits limits;
    const auto watch = [&](int depth, Event event, const Json& parsed) {
        limits.count(event, depth);
        if (event == Event::key && depth == 1) at_member(parsed.get_ref<const std::string&>());
        return true;
    };
    try {
        return Json::parse(Feed::Iterator{&feed}, Feed::Iterator{}, watch);
    } catch (const Json::parse_error& error) {
        // The library's own message quotes the text, which may be a secret key.
        throw damaged_at(error.byte + feed.skipped());
    } catch (const Json::out_of_range&) {
        throw damaged("the JSON is damaged: it holds a number too large to read");
    }
}

} // namespace

Error past_json_limit(const std::string& limit) {
    return {Fault::bad_input, "the JSON is past the limit of " + limit,
            "use the binary or the armor format"};
}

void require_json_limits(const Json& value) {
    Limits().count_all(value, 0);
}

Json parse_json(std::string_view text) {
    Feed feed(text);
    return parse(feed, [](std::string_view /*member*/) {});
}

Json parse_json(std::string_view text, IsBulk is_bulk, BulkMembers& bulk) {
    Feed feed(text);
    Json root = parse(feed, [&](std::string_view name) {
        bulk.erase(std::string(name)); // the last member of a name is the one that counts
        const std::optional<std::string_view> letters = feed.next_string();
        if (!letters || !is_bulk(name, letters->size())) return;
        if (std::optional<Buffer> bytes = Base64{false}.decode(*letters)) {
            bulk.emplace(name, std::move(*bytes));
            feed.leave_out(*letters);
        }
    });
    for (const auto& [name, bytes] : bulk) root[name] = nullptr;
    return root;
}

} // namespace pkx
