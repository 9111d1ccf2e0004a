#include "formats/csv/words.hpp"

#include "formats/csv/number.hpp"
#include "formats/text.hpp"

#include <unicase.h>

#include <bitset>
#include <map>

namespace pkx::csv {
namespace {

constexpr std::size_t longest_word = 40;

/// `word` is at most longest_word bytes.
std::string recased(decltype(u8_tolower) convert, std::string_view word) {
    std::array<std::uint8_t, 4 * longest_word> room{};
    std::size_t size = room.size();
    if (convert(bytes_of(word).data(), word.size(), nullptr, nullptr, room.data(), &size) ==
        nullptr) {
        return {};
    }
    return std::string(text_of(ByteView(room).first(size)));
}

template <class Meaning>
class Vocabulary {
public:
    /// Each list is in lower case, with a space after each word.
    Vocabulary(std::initializer_list<std::pair<Meaning, std::string_view>> lists) {
        for (auto [meaning, list] : lists) {
            while (!list.empty()) {
                const std::string_view word = list.substr(0, list.find(' '));
                list.remove_prefix(word.size() + 1);
                meanings_.emplace(word, meaning);
                // Outside ASCII, a capital at either end changes the outline.
                const std::string upper = recased(u8_toupper, word);
                outlines_.set(outline(word)).set(outline(upper));
                outlines_.set(outline(upper[0] + std::string(word.substr(1))));
            }
        }
    }

    /// Meaning{} if it has none.
    [[nodiscard]] Meaning find(std::string_view word) const {
        if (word.empty() || word.size() > longest_word || !outlines_[outline(word)]) return {};
        return look_up(word);
    }

private:
    [[nodiscard, gnu::noinline]] Meaning look_up(std::string_view word) const {
        auto found = meanings_.find(calc::folded(word));
        const auto is_ascii = [](unsigned char c) { return c < 0x80; };
        if (!std::ranges::all_of(word, is_ascii)) found = meanings_.find(recased(u8_tolower, word));
        return found == meanings_.end() ? Meaning{} : found->second;
    }

    /// The size and two of the bytes, by which nearly every other word is passed over at once.
    static std::uint16_t outline(std::string_view word) {
        const auto letter = [](char c) { return static_cast<std::uint8_t>(c) & 31U; };
        return static_cast<std::uint16_t>(word.size() << 10 | letter(word.front()) << 5 |
                                          letter(word.back()));
    }

    std::map<std::string, Meaning> meanings_;
    std::bitset<UINT16_MAX + 1> outlines_;
};

const Vocabulary<Hint>& hints() {
    static const Vocabulary<Hint> words{
        {Hint::total,
         "total totals subtotal subtotals sum totale totali subtotale totaux totales totais totaal "
         "subtotaal eindtotaal totalt totalsumma delsumma summe gesamt insgesamt gesamtsumme "
         "zwischensumme endsumme gesamtergebnis gesamtbetrag somme yhteensä razem ogółem łącznie "
         "celkem celkom součet spolu összesen összeg végösszeg toplam ukupno skupaj kokku kopā "
         "samtals ialt jumlah kabuuan jumla tổng σύνολο συνολο итого итог всего сумма разом всього "
         "усього общо укупно المجموع مجموع الإجمالي إجمالي جمع סה״כ סכום कुल योग মোট รวม 合计 总计 "
         "小计 共计 合計 總計 総計 小計 总和 합계 총계 소계 "},
        {Hint::whole, "all both beide ambos overall combined everyone world altogether alle alles "
                      "zusammen ergebnis "
                      "tous tout ensemble todos todas tutti suma soma somma summa som alt viso "
                      "kaikki yht tot ttl σ ∑ 計 全体 全部 계 전체 "},
        {Hint::mean, "average averages avg mean mittelwert mittel durchschnitt moyenne média "
                     "promedio gemiddelde gemiddeld medel medelvärde gennemsnit gjennomsnitt "
                     "keskiarvo średnia průměr átlag ortalama среднее середнє المتوسط 平均 平均值 "
                     "平均値 평균 "},
        {Hint::statistic,
         "media median médiane mediana min max minimum maximum count anzahl sd std stdev "
         "stddev variance "},
    };
    return words;
}

/// Apart from the look-up, which every cell of text takes.
[[gnu::noinline]] Vocabulary<Keyword> keywords() {
    return {{Keyword::gap,
             "na ? n/a n.a. #n/a #na <na> nan -nan null (null) none \\n . .. #nv #n/d #n/b #н/д "},
            {Keyword::truth, "true yes wahr vrai verdadero verdadeiro vero waar prawda истина "},
            {Keyword::falsehood, "false no falsch faux falso onwaar fałsz ложь "}};
}

/// Chinese, Japanese and Korean put no space before a word, which is two characters of three bytes.
Hint hint_of(std::string_view word) {
    constexpr std::size_t size = 6;
    if (const Hint hint = hints().find(word); hint != Hint::none) return hint;
    if (word.size() <= size || static_cast<std::uint8_t>(word[word.size() - size]) < 0xe3) {
        return Hint::none;
    }
    return hints().find(word.substr(word.size() - size));
}

bool is_letter(char c) {
    return static_cast<std::uint8_t>(c) >= 0x80 || is_ascii_letter(c);
}

std::string_view first_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, [](char c) { return is_letter(c); })};
}

template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
        const std::string_view word = first_word(text);
        if (!word.empty()) visit(word);
        text.remove_prefix(std::min(word.size() + 1, text.size()));
    }
}

} // namespace

Keyword keyword_of(std::string_view cell) {
    static const Vocabulary<Keyword> words = keywords();
    return words.find(cell);
}

std::optional<bool> truth_of(std::string_view cell) {
    const Keyword keyword = keyword_of(cell);
    return keyword >= Keyword::truth ? std::optional(keyword == Keyword::truth) : std::nullopt;
}

Hint hint_in(std::string_view label) {
    static const Vocabulary<bool> qualifiers{
        {true, "grand sub sous général general geral generale complessivo genel общий "}};
    if (label.size() > longest_label) return Hint::none;
    Hint plainest = Hint::none;
    for_each_word(label,
                  [&](std::string_view word) { plainest = std::max(plainest, hint_of(word)); });
    if (plainest != Hint::total && plainest != Hint::statistic) return plainest;
    bool is_alone = label.find_first_of("0123456789") == std::string_view::npos;
    for_each_word(label, [&](std::string_view word) {
        is_alone = is_alone && (hint_of(word) == plainest || qualifiers.find(word));
    });
    if (plainest == Hint::statistic) return is_alone ? plainest : Hint::none;
    return is_alone ? Hint::only_total : plainest;
}

bool starts_note(std::string_view cell) {
    static const Vocabulary<bool> words{
        {true, "source sources note notes footnote footnotes nb quelle quellen hinweis anmerkung "
               "anmerkungen fuente fuentes fonte fonti nota notas remarque bron källa kilde lähde "
               "źródło zdroj forrás kaynak источник примечание 出典 注 来源 资料来源 출처 "}};
    const std::string_view word = first_word(cell);
    const std::size_t wide_colon = word.find("：");
    if (wide_colon != std::string_view::npos) return words.find(word.substr(0, wide_colon));
    return words.find(word) && trim(cell.substr(word.size())).starts_with(':');
}

} // namespace pkx::csv
