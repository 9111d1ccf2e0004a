#include "cli/calc/report.hpp"

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"
#include "formats/json.hpp"

#include <nlohmann/json.hpp>
#include <unistr.h>

#include <charconv>
#include <cmath>

namespace pkx::cli {
namespace {

constexpr unsigned most_places_shown = 72;
constexpr std::size_t most_digits_shown = 120;

/// Every digit of a decimal that ends soon; otherwise the fewest that identify the nearest double.
std::string answer_text(const calc::Answer& answer) {
    if (!answer.close) return "undefined";
    for (unsigned places = 0; answer.exact && places <= most_places_shown; ++places) {
        const mpq_class scaled = abs(*answer.exact) * calc::power_of_ten(places);
        if (scaled.get_den() != 1) continue;
        std::string digits = scaled.get_num().get_str();
        if (digits.size() > most_digits_shown) break;
        if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
        if (places != 0) digits.insert(digits.size() - places, 1, '.');
        return (*answer.exact < 0 ? "-" : "") + digits;
    }
    std::array<char, 32> text{};
    if (!answer.value || std::fpclassify(*answer.value) == FP_SUBNORMAL) {
        gmp_snprintf(text.data(), text.size(), "%.17Fg", mpf_class(*answer.close, 128).get_mpf_t());
        return text.data();
    }
    return {text.data(), std::to_chars(text.begin(), text.end(), *answer.value).ptr};
}

/// Text that could pass for the gap, for other text or for a spreadsheet's formula is quoted, as
/// it would be in a condition.
std::string value_text(const calc::GroupValue& value) {
    if (!value.label) return "(missing)";
    const std::string& label = *value.label;
    if (value.number || (!label.empty() && label.find_first_of("=+-@('\" ") != 0 &&
                         !label.ends_with(' ') && label.find("  ") == std::string::npos)) {
        return label;
    }
    std::string quoted = "'";
    for (const char c : label) quoted.append(c == '\'' ? 2 : 1, c);
    return quoted + '\'';
}

/// JSON holds only UTF-8, so other bytes are spelled out, which keeps two such values apart.
Json value_json(const calc::GroupValue& value) {
    if (!value.label) return nullptr;
    const ByteView bytes = bytes_of(*value.label);
    return u8_check(bytes.data(), bytes.size()) == nullptr ? *value.label : printable(*value.label);
}

Json answer_json(const std::string& expression, const calc::Answer& answer) {
    Json result{{"expression", expression}, {"value", nullptr}, {"exact", nullptr}};
    if (answer.value) result["value"] = *answer.value;
    if (!answer.exact) return result;
    result["exact"] = answer.exact->get_str();
    if (answer.exact->get_den() == 1 && answer.exact->get_num().fits_slong_p()) {
        result["value"] = answer.exact->get_num().get_si();
    }
    return result;
}

} // namespace

std::string answers_text(const calc::Question& question,
                         std::span<const calc::GroupAnswers> groups) {
    std::vector<Row> rows;
    if (question.by.empty()) {
        for (const calc::Answer& answer : groups[0].answers) {
            rows.push_back({question.expressions[rows.size()].text, answer_text(answer)});
        }
        return table_text("ll", rows);
    }
    rows.push_back(question.by);
    for (const calc::Expression& each : question.expressions) rows[0].push_back(each.text);
    for (const auto& [group, answers] : groups) {
        Row& row = rows.emplace_back();
        for (const calc::GroupValue& value : group) row.push_back(value_text(value));
        for (const calc::Answer& answer : answers) row.push_back(answer_text(answer));
    }
    return table_text(std::string(rows[0].size(), 'l'), rows);
}

std::string answers_json(const calc::Question& question,
                         std::span<const calc::GroupAnswers> groups) {
    Json results = Json::array();
    for (const auto& [group, answers] : groups) {
        for (std::size_t i = 0; i < answers.size(); ++i) {
            results.push_back(answer_json(question.expressions[i].text, answers[i]));
            for (std::size_t j = 0; j < group.size(); ++j) {
                results.back()["group"][question.by[j]] = value_json(group[j]);
            }
        }
    }
    return print_json({{"results", results}});
}

} // namespace pkx::cli
