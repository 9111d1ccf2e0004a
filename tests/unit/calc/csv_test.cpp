// CSV as people save it: the same numbers, or a message that names the cause.
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"
#include "parties.hpp"

namespace pkx::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

/// Read, and written again in the plain spelling.
std::string cleaned(std::string_view text, const csv::Options& options = {}) {
    MemorySource file(bytes_of(text));
    const csv::TableReader reader(*file.random_access(), options);
    MemorySink out;
    csv::TableWriter writer(reader.layout(), out);
    reader.read(writer);
    return std::string(text_of(out.view()));
}

std::string refusal(std::string_view text, const csv::Options& options = {}) {
    return cause_of([&] { cleaned(text, options); });
}

Column column_of(const std::string& cells) {
    const std::string text = "x\n" + cells;
    MemorySource file(bytes_of(text));
    return csv::TableReader(*file.random_access(), {}).layout().columns.at(0);
}

} // namespace

TEST_CASE("every usual spelling of a table gives the same numbers") {
    for (const std::string text : {
             "a,b\n1,-2.5\n1300,4\n",
             "a,b\r\n1,-2.5\r\n1300,4",
             "a,b\r1,-2.5\r1300,4\r",
             "\xef\xbb\xbf\"a\",\"b\"\n\"1\",\"-2.5\"\n\" 1300 \",\"4\"\n",
             "a, b\n1, -2.5\n\n   \n1300, \"4\" \n,\n,\n",
             "a;b\n1;-2,5\n1300;4\n",
             "\"a\";\"b\"\n\"1\";\"-2,5\"\n\"1.300\";\"4\"\n",
             "a\tb\n1\t-2.50\n1,300\t4.0\n",
             "a,b\n1,\"-2,5\"\n1\u00a0300,4\n",
             "a,b,\n+1,\u221225e-1,\n1.3E3,4.,\n",
             "sep=|\na|b\n1|-2.5\n1300|4\n",
             "Sales report,\n,\na,b\n1,-2.5\n1300,4\n",
             "# From: us, today\n# To: you\na;b\n1;-2,5\n1300;4\n",
             ",a,who,b\n0,1,\"Lee, \"\"A\"\"\nJr\",-2.5\n1,1300,12\" pizza; hot,4\n",
             "a;caf\xe9;b\n1;th\xe9;-2,5\n1300;x;4\n",
         }) {
        INFO(text);
        CHECK(cleaned(text) == "a,b\n1,-2.5\n1300,4.0\n");
    }
}

TEST_CASE("gaps, lone columns and odd names come through, and can be read again") {
    const Cases cases{
        {"a,b\n1,\nNA,?\n?,0\n", "a,b\n1,\nNA,\n,0\n"},
        {"a\tb\tc\n\t1\t\n2\t\t3\n", "a,b,c\n,1,\n2,,3\n"},
        {"price\n1,5\n2,25\n", "price\n1.50\n2.25\n"},
        {"Prices\n\nprice\n1.125\n", "price\n1.125\n"},
        {"\n\xef\xbb\xbfx\n1\n", "\"\xef\xbb\xbfx\"\n1\n"},
        {"\nsep=x\n1\n", "'sep=x\n1\n"},
        {"x\n-9223372036854775808\n", "x\n-9223372036854775808\n"},
        {"x\n-0.0\n0.000000000000000001\n", "x\n0.000000000000000000\n0.000000000000000001\n"},
        {"x\n1.500000000000000000000000000000000000000000000e+00\n", "x\n1.5\n"},
        {"=1+1,@x,-y,\"a,\"\"b\"\"\nc\",1-2\n1,2,3,4,5\n",
         "'=1+1,'@x,'-y,\"a,\"\"b\"\" c\",'1-2\n1,2,3,4,5\n"},
    };
    for (const auto& [text, expected] : cases) {
        CHECK(cleaned(text) == expected);
        CHECK(cleaned(expected) == expected);
    }
}

TEST_CASE("what is wrong or ambiguous is named") {
    const Cases cases{
        {"a,b\r\n1,2\r\n\r\n3,oops\r\n5,6\r\n", "row 4, column 'b': 'oops' is not a number"},
        {"a,b\n1,2\n3,(4)\n", "'(4)' is not a plain number"},
        {"a;b\n1.234;2\n", "'1.234' could have three decimals"},
        {"a,b\n\"1,234\",2\n", "'1,234' could have three decimals"},
        {"a,b\n1.234,\"2,5\"\n", "'1.234' could have three decimals"},
        {"a;b\n1.5;2\n2,5;3\n", "has a decimal comma, but '1.5' in row 2"},
        {"a,b;c\n1,5;2\n", "by commas or by semicolons"},
        {"1,2\n3,4\n", "row 1 should name the columns"},
        {"1,2,\n3,4,5\n6,7,8\n", "row 1 should name the columns"},
        {"a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells"},
        {"a,b\n1,2\n3\n6,7\n", "row 3 has 1 cell"},
        {"a,b\n1,\"x\n2,y\n3,\"z\"\n", "row 2 has a quote"},
        {"a,b\n1,2\n3,\"4", "row 3 has a quote"},
        {"who,b\nx,1\ny,2\nTotal,3\n", "row 4 starts with 'Total'"},
        {"a,a\n1,2\n", "two columns are named 'a'"},
        {"a,b\n1,10000000000000000000\n", "past the limit of 64 bits"},
        {"a,b\n1,1e99999999999999999999\n", "past the limit of 64 bits"},
        {"a,b\n1,1000\n1,0.30000000000000004\n", "row 2, column 'b': with the column's 17"},
        {"caf\xe9\n1\n", "is not UTF-8"},
        {"\xff\xfex", "UTF-16"},
        {"PK\x03\x04", "workbook"},
        {"a,b\nx,y\n", "no column of numbers"},
        {"a,b\n", "no rows"},
        {"\n \n", "it is empty"},
        {"a,b\n" + std::string(100'000, ','), "65,536 cells"},
    };
    for (const auto& [text, cause] : cases) {
        const std::string found = refusal(text);
        INFO(cause << " / " << found);
        CHECK(mentions(found, cause));
    }
}

TEST_CASE("each option settles what it names") {
    CHECK(cleaned("a;b\n1.234;2\n", {.decimal_mark = csv::Mark::comma}) == "a,b\n1234,2\n");
    CHECK(cleaned("a;b\n1.234;2\n", {.decimal_mark = csv::Mark::point}) == "a,b\n1.234,2\n");
    CHECK(mentions(refusal("a\n1.5\n", {.decimal_mark = csv::Mark::comma}), "chosen decimal mark"));
    CHECK(cleaned("a,b;c\n1,5;2\n", {.separator = ';'}) == "\"a,b\",c\n1.5,2\n");
    CHECK(cleaned("x,y\n2020,2021\n1,2\n", {.header_row = 2}) == "'2020,'2021\n1,2\n");
    CHECK(cleaned("w,b\nx,1\nTotal,1\n", {.totals = csv::Totals::drop}) == "b\n1\n");
    CHECK(cleaned("w,b\nx,1\nTotal,1\n", {.totals = csv::Totals::keep}) == "b\n1\n1\n");
    CHECK(cleaned("x\n0.125\n0.135\n-0.1251\n1e-90\n", {.round = 2}) ==
          "x\n0.12\n0.14\n-0.13\n0.00\n");
    CHECK(cleaned("a,B,\"c,d\",e\n1,2,3,4\n1,2,3,x\n", {.columns = {"c,d", "b, a"}}) ==
          "\"c,d\",B,a\n3,2,1\n3,2,1\n");
    CHECK(mentions(refusal("a,b\n1,x\n", {.columns = {"b"}}), "'x' is not a number"));
    CHECK(mentions(refusal("a,b\n1,2\n", {.columns = {"c"}}), "no column 'c'"));
}

TEST_CASE("a column's width is the least that holds it, wherever its largest cell is") {
    CHECK(column_of("-32768\n7") == Column{"x", 16});
    CHECK(column_of("32769\nNA") == Column{"x", 32, 0, true});
    CHECK(column_of("400\n0.01") == Column{"x", 32, 2});
    std::string many;
    for (int i = 0; i < 70'000; ++i) many += std::to_string(i) + "\r\n";
    CHECK(column_of(many + "5000000000") == Column{"x", 48});
    CHECK(mentions(refusal("x\r\n" + many + "oops"), "row 70002"));
    std::string plain = many;
    std::erase(plain, '\r');
    CHECK((cleaned("x\r\n" + many) == "x\n" + plain));
}

} // namespace pkx::test
