// CSV as people save it: the same numbers, or a message that names the cause.
#include "core/parallel.hpp"
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"
#include "parties.hpp"

namespace pkx::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

/// It has room for some number of parts.
class MemoryStash final : public csv::Stash {
public:
    explicit MemoryStash(std::size_t room) : room_(room) {}

    std::optional<std::uint64_t> put(ByteView bytes) override {
        const std::scoped_lock lock(mutex_);
        if (parts_.size() == room_) return std::nullopt;
        parts_.push_back(to_bytes(bytes));
        return parts_.size() - 1;
    }
    void get(std::uint64_t place, MutableByteView out) override {
        const std::scoped_lock lock(mutex_);
        copy_bytes(parts_.at(place), out);
        bytes_got += out.size();
    }

    std::size_t bytes_got = 0;

private:
    std::size_t room_;
    std::mutex mutex_;
    std::vector<Bytes> parts_;
};

/// Read, and written again in the plain spelling.
std::string cleaned(std::string_view text, const csv::Options& options = {},
                    csv::Stash* stash = nullptr) {
    MemorySource file(bytes_of(text));
    const csv::TableReader reader(*file.random_access(), options, Progress::ignored(), stash);
    MemorySink out;
    reader.read(
        1024, [&] { return csv::TableWriter(reader.layout()); }, out);
    return std::string(text_of(out.view()));
}

/// With a line end for each " / ", and one at the end.
std::string lines(std::string text) {
    for (std::size_t at = 0; (at = text.find(" / ", at)) != std::string::npos;)
        text.replace(at, 3, "\n");
    return text + '\n';
}

std::string losses(std::string_view text, const csv::Options& options = {}) {
    MemorySource file(bytes_of(text));
    const csv::TableReader reader(*file.random_access(), options);
    std::string all;
    for (const Error& loss : reader.remarks().losses) all += loss.cause() + '\n';
    return all;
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
             "a|b\n1|-2.5\n1300|4\n",
             "  a    b\n  1 -2.5\n1300 4 \n",
             "a,b\n1,-2.5\n1300,4\nSource: us, 2020, page 4\n\nall rights reserved\n",
             "a,b\n1,-2.5\n1300,4\n\n* estimated,\n",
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
        {"a,b\n1,2\n3,(4)\n", "'(4)' is not a number"},
        {"a;b\n1.234;2\n", "'1.234' could have three decimals"},
        {"a,b\n\"1,234\",2\n", "'1,234' could have three decimals"},
        {"a,b\n1.234,\"2,5\"\n", "'1.234' could have three decimals"},
        {"a;b\n1.5;2\n2,5;3\n", "has a decimal comma, but '1.5' in row 2"},
        {"a,b;c\n1,5;2\n", "by commas or by semicolons"},
        {"1,2\n3,4\n", "row 1 should name the columns"},
        {"A,1990,1991,1993\nB,4,5,7\n", "row 1 should name the columns"},
        {"A,1990,1991,1992\nB,1994,1995,1996\n", "row 1 should name the columns"},
        {"A,1990,1991,1992\nB,1985,1987,\n", "row 1 should name the columns"},
        {"1800,1900,2000\n500,700,950\n", "row 1 should name the columns"},
        {"2000,2000,2000\n500,700,950\n", "row 1 should name the columns"},
        {"$5,1990,1991,1992\n$7,3,4,8\n", "holds the value '$5'"},
        {"\"\",5,\"7\"\n\"a\",4,3\n", "row 1 should name the columns"},
        {"0.7 1.0 -0.8\n1.1 0.0 0.3\n", "row 1 should name the columns"},
        {",2\n3,4\n", "row 1 should name the columns"},
        {"\"\",\"2\"\n\"3\",\"4\"\n", "row 1 should name the columns"},
        {"1,2,\n3,4,5\n6,7,8\n", "row 1 should name the columns"},
        {"a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells"},
        {"a,b\n1,2,3\n4,5,6\n", "row 2 has 3 cells"},
        {"age height\n34 175\n41 182\n", "could separate cells, or group the thousands"},
        {"A,$10\nB,$20\n", "row 1 should name the columns"},
        {"a,b\n1,2\n2,3\n3,5%\n", "'5%' is not a plain number"},
        {"a,b\n1,2\n2,-\n3,5\n", "'-' is not a number"},
        {"a,b\n1,\"x\n2,y\n3,\"z\"\n", "row 2 has a quote"},
        {"a,b\n1,2\n3,\"4", "row 3 has a quote"},
        {"who,b\nx,1\ny,2\nTotal,3\n", "row 4 ('Total') looks like a total"},
        {"a,a\n1,2\n", "two columns are named 'a'"},
        {"a,b\n1,1e99999999999999999999\n", "past the limit of 360 digits"},
        {"a,b\n1,1e-361\n", "past the limit of 360 digits"},
        {"caf\xe9\n1\n", "is not UTF-8"},
        {"\xff\xfex", "UTF-16"},
        {"PK\x03\x04", "workbook"},
        {"a:b\nx:1\n", "no column of numbers"},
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
    CHECK(cleaned("w,b\nx,1\nTotal,1\n", {.totals = csv::Totals::drop}) == "w,b\nx,1\n");
    CHECK(cleaned("w,b\nx,1\nTotal,1\n", {.totals = csv::Totals::keep}) == "w,b\nx,1\nTotal,1\n");
    CHECK(cleaned("x\n0.125\n0.135\n-0.1251\n1e-90\n", {.round = 2}) ==
          "x\n0.12\n0.14\n-0.13\n0.00\n");
    CHECK(cleaned("a,B,\"c,d\",e\n1,2,3,4\n1,2,3,x\n", {.columns = {"c,d", "b, a"}}) ==
          "\"c,d\",B,a\n3,2,1\n3,2,1\n");
    CHECK(cleaned("a,b\n1,-\n2,-99.0\n3,4\n", {.missing = {"-,-99"}}) == "a,b\n1,\n2,\n3,4\n");
    CHECK(cleaned("a\n1.10\n1.1\nx\n", {.text = {"a"}}) == "a\n1.10\n1.1\nx\n");
    CHECK(cleaned("a b\n34 175\n", {.separator = ' '}) == "a,b\n34,175\n");
    CHECK(cleaned("net pay\n34 175\n", {.separator = ';'}) == "net pay\n34175\n");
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

TEST_CASE("text, codes, units and doubles come back as they were") {
    for (const std::string text : {
             "who,when,b / \"Lee, \"\"A\"\"\nJr\",2020-01-31,1 / \" NA \",,2 / th\xe9,?,3",
             "zip,phone,n / 00501,+442079460000,1 / 12345,+442079460001,2",
             "price,share,ok,w / $10.50,5%,True,5 kg / ($3.00),15%,False,7 lb",
             "p,x / 1e-300,0.30000000000000004 / 1000000,-100.5 / -1.7976931348623157e308,5e-324",
             "id / 1234567890123456789012345678901234567890123 / 7",
             "ip,icd,n / 192.168.100.200,001.0,1 / 172.217.160.110,42.1,2",
             "tel,lot,v / 555 123 456,12E3,1.10 / 555 987 654,7E2,1.1",
             "a,b,c / \"1,10\",1.10,2 / \"1,1\",1.100,2.0",
             "name,team / Ann,red / Bob,blue",
         }) {
        CHECK(cleaned(lines(text)) == lines(text));
    }
    CHECK(cleaned("a,b\n12\" pizza; hot,4\n") == "a,b\n\"12\"\" pizza; hot\",4\n");
    CHECK(cleaned("a,b\n=1+1,1\n@SUM(B1),2\n@ann,3\n+1 (555),5\n") ==
          "a,b\n'=1+1,1\n'@SUM(B1),2\n@ann,3\n+1 (555),5\n");
}

TEST_CASE("units, truth values and gaps have the right numbers") {
    // Read without the text that would otherwise be written in their place.
    const auto numbers = [](const std::string& cells) {
        const std::string text = lines("x\tn / " + cells);
        MemorySource file(bytes_of(text));
        const csv::TableReader reader(*file.random_access(), {});
        Layout layout = reader.layout();
        REQUIRE(layout.columns[0].limbs != 0);
        layout = {layout.rows, {layout.columns[0]}};
        layout.columns[0].has_text = false;
        MemorySink out;
        reader.read(
            8, [&] { return csv::TableWriter(layout); }, out);
        return std::string(text_of(out.view()));
    };
    const Cases cases{
        {"$10.50 / -$3 / $-4 / ($1,200) / $ (2) / 7 / $.5",
         "10.5 / -3.0 / -4.0 / -1200.0 / -2.0 / 7.0 / 0.5"},
        {"$1,200 / $300", "1200 / 300"},
        {"1.234,5\u00a0€ / -3 €", "1234.5 / -3.0"},
        {"CHF 1\u2019200.50 / CHF 3", "1200.5 / 3.0"},
        {"₹12,34,567 / ₹5", "1234567 / 5"},
        {"5% / 12.5 % / 0", "0.050 / 0.125 / 0.000"},
        {"70 kg / 80kg", "70 / 80"},
        {"True / FALSE / NA / yes / WAHR / ЛОЖЬ", "1 / 0 / NA / 1 / 1 / 0"},
        {"NaN / N/A / #N/A / null / None / <NA> / 2", "NA / NA / NA / NA / NA / NA / 2"},
    };
    for (const auto& [cells, expected] : cases) CHECK(numbers(cells) == lines("x / " + expected));
    for (const std::string cells : {"$5\n€6", "5K\n6K", "5 kg\n6 g", "1st\n2nd", "yes\nmaybe"}) {
        const std::string text = "x,n\n" + cells;
        MemorySource file(bytes_of(text));
        CHECK(csv::TableReader(*file.random_access(), {}).layout().columns[0].limbs == 0);
    }
}

TEST_CASE("a total is known by its label and its numbers together") {
    const auto left_out = [](const std::string& rows) {
        const std::string text = lines("name,pay / " + rows);
        const std::string named = losses(text, {.totals = csv::Totals::drop});
        const bool drops = mentions(named, "left out");
        CHECK(mentions(refusal(text), "looks like a total") == drops);
        std::string numbers;
        if (!drops) return numbers;
        for (std::size_t at = 0; (at = named.find("row ", at)) != std::string::npos;) {
            numbers += named[at += 4];
        }
        return numbers;
    };
    for (const std::string last : {"Total staff,30", "Total staff,500", "Summe,30", "ИТОГО,30",
                                   "Yhteensä,30", "東京都合計,30", "All,30", "Xyzzy,30", ",30",
                                   "Average,15", "Moyenne,15", ",15", "Median,15"}) {
        INFO(last);
        CHECK(left_out("A,10 / B,20 / " + last) == "4");
    }
    const Cases cases{
        {"Total staff,30 / A,10 / B,20", "2"},
        {",30 / A,10 / B,20", "2"},
        {"Average,20 / A,10 / B,15 / C,35", "2"},
        {"Albania,1234 / Peru,5521 / Welt,7001 / Zambia,246", "4"},
        {"Anna,5200 / Bob,6150 / Cleo,1985 / Jami,13335", "5"},
        {"2020,10 / 2021,20 / Beide,30", "4"},
        {"A,10 / B,20 / Min,10 / Max,20 / Mean,15", "456"},
        {"Ann,10 / Bo,5 / Max,20 / Total,35", "5"},
        {"North,10 / North,20 / North Total,30 / South,5 / South Total,5 / Grand Total,35", "467"},
        {"North,10 / North,20 / North Zzz,30 / South,5 / South Zzz,5 / Qqq,35", "467"},
        {"North Total,30 / North,10 / North,20 / South Total,5 / South,5", "25"},
        {"Anna,1200 / Berta,2500 / Company,3700", "4"},
        {"1,1200 / 2,2500 / 3,900 / ,4600", "5"},
        {"A,10 / B,20 / Weighted average,12", "4"},
        {"A,10 / B,45 / Max,45", "4"},
        {"North,120 / North,240 / Both,360 / South,50 / South,75 / Both,125", "47"},
        {"N,1250 / N,2500 / ,3750 / S,415 / S,72 / ,487 / ,4237", "478"},
        {"N,500 / N,500 / ,1000 / S,415 / S,72 / ,487 / ,1487", "478"},
        {"N,1 / N,2 / ,3 / S,415 / S,72 / ,487 / ,490", "478"},
        {"N,500 / ,500 / S,415 / S,72 / ,487 / ,987", "367"},
        {"Anna,100 / Bert,200 / Konzern,300", "4"},
        // Honest rows.
        {"Ann,1 / Bob,2 / ,3 / Dan,4", ""},
        {"iPhone 15,799 / iPhone 15 Plus,799 / Pixel,650", ""},
        {"A,10 / B,20 / C,30", ""},
        {"a,1 / b,1 / c,2 / d,4 / e,8 / f,16 / g,32 / h,64", ""},
        {"Acme,10 / Total Energies,20 / Zenith,5", ""},
        {"Acme,10 / Zenith,50 / Dim Sum,20", ""},
        {"Ann,10 / Bo,5 / Max,20", ""},
        {"Good,1 / Average,3 / Poor,2 / Good,6 / Average,3", ""},
    };
    for (const auto& [rows, numbers] : cases) {
        INFO(rows);
        CHECK(left_out(rows) == numbers);
    }
    CHECK(refusal(lines("s,n,a,b / Texas,37,1,2 / Virginia,19,5,3 / Ohio,7,4,3 / Utah,6,3,1 / "
                        "Iowa,4,2,2 / Idaho,1,2,2"))
              .empty());
    CHECK(mentions(refusal("a\tb\nx\t1,234\ny\t567\nz\t2,5\nAlle\t570,734\n"), "row 5"));
}

TEST_CASE("a last row that adds up is refused unless it continues a series, and can be dropped") {
    const csv::Options drop{.totals = csv::Totals::drop};
    const std::string pay = lines("pay / 100 / 200 / 400 / 300");
    CHECK(mentions(refusal(pay + "1000"), "row 6 looks like a total"));
    CHECK(mentions(refusal(lines("pay / 100 / 200 / 300 / 600")), "row 5 looks like a total"));
    CHECK(cleaned(pay + "1000", drop) == pay);
    for (const std::string text :
         {"x / 1 / 2 / 3", "x / 2 / 3 / 5", "x,y / 1,4 / 2,5 / 3,9", "k,x / A,5 / B,7 / C,12",
          "k,x / 1,1 / 2,2 / 3,3 / 4,4 / 5,10", "k,x / Ann,10 / Bob,20 / Carol,30",
          "k,x / one,1 / two,2 / three,3"}) {
        CHECK(cleaned(lines(text)) == lines(text));
    }
    CHECK(cleaned(lines("k,x / Al,10 / Bo,20 / Company,30"), drop) == lines("k,x / Al,10 / Bo,20"));
}

TEST_CASE("a number that stands for a gap is read with its column's decimal mark") {
    const csv::Options gaps{.missing = {"-999,1"}};
    for (const std::string text : {"n;v / A;-999.000 / B;5.5", "n\tv / A\t-999,000 / B\t5,5"}) {
        CHECK(cleaned(lines(text), gaps) == lines("n,v / A, / B,5.5"));
        CHECK(cleaned(lines(text), {.missing = {"-999"}, .totals = csv::Totals::keep}) ==
              lines("n,v / A, / B,5.5"));
    }
    CHECK(cleaned(lines("n\tv / A\t1.000 / B\t5,5 / C\t1"), gaps) ==
          lines("n,v / A,1000.0 / B,5.5 / C,"));
    CHECK(mentions(refusal(lines("n\tv / A\t1.000 / B\t5"), gaps), "could have three decimals"));
}

TEST_CASE("a run of years, and numbers that R quoted, are names") {
    CHECK(cleaned("land,1990,1995,2000\nA,4,,7\n") == "land,'1990,'1995,'2000\nA,4,,7\n");
    CHECK(cleaned("item,2022,2021,2020\nA,4,1500,7\n") == "item,'2022,'2021,'2020\nA,4,1500,7\n");
    CHECK(cleaned("2020, 2021, 2022\n4, 5, 7\n") == "'2020,'2021,'2022\n4,5,7\n");
    CHECK(cleaned("2020 2021 2022\n4 5 7\n") == "'2020,'2021,'2022\n4,5,7\n");
    CHECK(cleaned("Sales\n4 500\n7 250\n") == "Sales\n4500\n7250\n");
    CHECK(cleaned("Sales 2020\n4 500\n7 250\n") == "Sales 2020\n4500\n7250\n");
    CHECK(cleaned("\"\",\"0\",\"1\"\n\"a\",27,29\n") == "column 1,'0,'1\na,27,29\n");
}

TEST_CASE("row names are taken only where R wrote them") {
    const Cases cases{
        {R"("x" "y" / "Fiat 128" 5 6 / "Audi" 7 8)", "Fiat 128,5,6 / Audi,7,8"},
        {R"("x","y" / "Fiat",5.5,6 / "Audi",7,8)", "Fiat,5.5,6 / Audi,7.0,8"},
        {R"("x","y" / "1",5, / "2",7,8)", "1,5, / 2,7,8"},
    };
    for (const auto& [text, rows] : cases)
        CHECK(cleaned(lines(text)) == lines("column 1,x,y / " + rows));
    for (const std::string text : {
             "id;age;pay / 1;30;1000;x / 2;40;2000;y",
             "x y / 1 5 6 / 2 7 8",
             R"("name","price" / "Ann",1,50 / "Bob",2,75)",
             R"("name","price" / "Ann",$1,500.25 / "Bob",$2,750.00)",
             R"("name";"age" / "Ann";1;50 / "Ann";2;75)",
             R"("x","y" / "1",5, / "2",7,)",
         }) {
        INFO(text);
        CHECK(mentions(refusal(lines(text)), "may or may not be the row's name"));
    }
}

TEST_CASE("honest tables are seldom taken to have totals") {
    CHECK(refusal(lines("id,name,age / 1,Ann,30 / 2,Bob,41 / 3,,25 / 4,Dan,52")).empty());
    CHECK(refusal(lines("id,name,age / 1,Ann,30 / 2,Bob,41 / 3,,25")).empty());
    CHECK(refusal(lines("id,t,stars / 1,ok,4 / 2,good,5 / 3,it came two days late,2 / 4,ok,4"))
              .empty());
    Rng rng = seeded(1);
    std::size_t refused = 0;
    for (int table = 0; table < 200; ++table) {
        std::string text = "id,name,age,score\n";
        for (int row = 1; row < 5 + table % 20; ++row) {
            std::array<std::uint8_t, 3> draw{};
            rng.fill(draw);
            text += std::to_string(row) + ',' + std::string(draw[0] % 9, 'x') + ',' +
                    std::to_string(draw[1] % 90) + ',' + std::to_string(draw[2] % 21 - 10) + '\n';
        }
        refused += refusal(text).empty() ? 0 : 1;
    }
    CHECK(refused <= 2);
}

TEST_CASE("what could be read two ways is not guessed in silence") {
    CHECK(cleaned("a\tb\n1\t20\t\n2\t40\t\n") == "a,b\n1,20\n2,40\n");
    CHECK(cleaned("\"a\",\"b\"\n\"1\",\"20\",\n") == "a,b\n1,20\n");
    CHECK(mentions(refusal("name;age\nAnn;30;x\n"), "row 2 has 3 cells"));
    for (const std::string text : {"p;n\n1,799 €;1\n", "p,n\n1.234 €,1\n", "p,n\n€ 1.234,1\n"}) {
        CHECK(mentions(refusal(text), "could have three decimals"));
        CHECK(refusal(text, {.decimal_mark = csv::Mark::comma}).empty());
    }
    CHECK(refusal("p,n\n$1.234,1\n").empty());
    for (const std::string last :
         {"Note: refund,-20", "\nC,z", "\nCarol", "Source: us\nNote: refund,-20"}) {
        CHECK(mentions(refusal("item,x,note\nRent,500,a\n" + last), "could be a footnote or data"));
    }
    CHECK(cleaned("n;v\nA;1.000\nB;5,5\nC;1\n", {.missing = {"1"}}) ==
          "n,v\nA,1000.0\nB,5.5\nC,\n");
    for (const std::string last : {"Note: refund,-20\n", "Maria de la Cruz\n"}) {
        const std::string rows = "item,x\nRent,500\n";
        CHECK(mentions(refusal(rows + last), "could be a footnote or data"));
        CHECK(cleaned(rows + last, {.totals = csv::Totals::drop}) == rows);
        CHECK(mentions(cleaned(rows + last, {.totals = csv::Totals::keep}), last.substr(0, 10)));
    }
    CHECK(mentions(losses("v\n1.1\n1.10\n", {.categories = {"v"}}), "for one category"));
}

TEST_CASE("whatever is left out, filled in, renamed or rounded is named") {
    const Cases cases{
        {"Report / a,b / 1,2", "above the header in row 2"},
        {"a,b / x,1 / Quelle: wir", "row 3 ('Quelle: wir')"},
        {"a,b,c / 1,2, / 3,4 / 5,6,7", "1 row left off the end for empty, starting in row 3"},
        {"a,b / 1,2 / , /  / 3,5 / ,", "1 row of empty cells, starting with row 3"},
        {"k,x / Ann,10 / Bob,20 / Carol,30", "kept row 4 ('Carol') as data"},
        {"a,a,a / x,1,y", "renamed the column 'a' to 'column 3'"},
        {"a / 0.1234567890123456789012345678901234567891", "only 38 digits"},
    };
    for (const auto& [text, words] : cases) CHECK(mentions(losses(lines(text)), words));
    CHECK(mentions(losses("a\n1.5\n1.25\n1.75\n", {.round = 1}), "rounded 2 cells of column 'a'"));
    CHECK(losses("a,b\nx,1.5\ny,\n", {.round = 1}).empty());
    CHECK(cleaned("a,b\nx,1\nCarol\n") == "a,b\nx,1\nCarol,\n");
}

TEST_CASE("categories are sorted, and spellings of one number share one") {
    const std::string text = lines("t,n / b,10 / a,9.50 / NA,-1 / ,9.5 / b,NA");
    MemorySource file(bytes_of(text));
    const csv::TableReader reader(*file.random_access(), {.categories = {"t,n"}});
    std::string labels;
    for (const auto& column : reader.dictionary()) {
        for (const Category& each : column)
            labels += each.label + '=' + each.scaled.get_str() + ' ';
    }
    CHECK(labels == "NA=0 a=0 b=0 -1=-10 9.5=95 10=100 ");
    Lanes lanes;
    NullSink nowhere;
    const auto keep = [&](const Group& group) {
        lanes = group.lanes;
        return ByteView();
    };
    reader.read(
        8, [&] { return keep; }, nowhere);
    const Lanes expected{{1, 1, 1, 0, 1},
                         {0, 0, 1, 0, 0},
                         {0, 1, 0, 0, 0},
                         {1, 0, 0, 0, 1},
                         {100, 95, -Word{10}, 95, 0},
                         {1, 1, 1, 1, 0},
                         {0, 0, 1, 0, 0},
                         {0, 1, 0, 1, 0},
                         {1, 0, 0, 0, 0}};
    CHECK((lanes == expected));

    std::string many = "n\n";
    for (unsigned i = 0; i < most_categories; ++i) many += std::to_string(i) + '\n';
    CHECK(refusal(many, {.categories = {"n"}}).empty());
    CHECK(mentions(refusal(many + "0.25", {.categories = {"n"}}), "limit of 1,024 values"));
    CHECK(refusal(many + "0.25", {.categories = {"n"}, .round = 0}).empty());
}

TEST_CASE("pieces that were put aside give the same rows, however many there was room for") {
    std::string rows;
    for (int i = 0; i < 12'000; ++i) rows += std::to_string(i % 97) + ",some words of text\n";
    rows += "3," + std::string(300, 'x') + '\n';
    // Whole pieces lie inside the quoted cell, and look like rows.
    const std::string table = "n,t\n" + rows + "5,\"" + rows + rows + rows + "\"\n" + rows;
    const std::string saved = "\xef\xbb\xbf" + table + "\n,\n,Total\n";
    const csv::Options options{.totals = csv::Totals::keep};
    const std::string expected = cleaned(saved, options);
    CHECK(expected.starts_with(table));
    for (const std::size_t room : {0, 6, 1000}) {
        MemoryStash stash(room);
        CHECK((cleaned(saved, options, &stash) == expected));
        CHECK((stash.bytes_got != 0) == (room != 0));
    }
    // Leaving out a row takes one more pass.
    MemoryStash stash(1000);
    CHECK((cleaned(table + "Source: a survey\n", {}, &stash) == table));
}

TEST_CASE("rows do not depend on where a file is cut, or on the threads") {
    // Nearly every line end is inside quotes, and the lines there look like rows.
    std::string text = "n,t\n";
    for (int i = 0; text.size() < 1500 * KiB; ++i) {
        text += std::to_string(i) + ",\"";
        for (int line = i == 500 ? 100'000 : i % 40; line >= 0; --line) text += "7,\"\"x\r\n";
        text += "\"\n";
    }
    const std::size_t threads = thread_count();
    for (const std::size_t count : {1, 3}) {
        set_thread_count(count);
        CHECK((cleaned(text) == text));
    }
    set_thread_count(threads);
    const auto rows = std::ranges::count(text, '\n') - std::ranges::count(text, '\r');
    CHECK(mentions(refusal(text + "1,\"x"), "row " + std::to_string(rows + 1) + " has a quote"));
}

} // namespace pkx::test
