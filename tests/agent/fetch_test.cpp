#include <catch2/catch.hpp>

#include "extract/charset.hpp"
#include "extract/html.hpp"
#include "fetch/global_address.hpp"
#include "os/process.hpp"

using namespace waymark;
using namespace std::chrono_literals;

namespace {

bool global(const char* text) {
  const std::optional<os::IpAddress> address = os::parse_ip_address(text);
  REQUIRE(address);
  return is_global(address.value_or(os::IpAddress()));
}

os::Filtered filter(const char* program, std::vector<std::string> arguments, std::string_view input = "",
                    std::chrono::seconds time = 60s) {
  os::ignore_broken_pipes();
  return os::run_filter({program, std::move(arguments), time, std::size_t{256} << 20, std::size_t{1} << 20},
                        input);
}

}  // namespace

TEST_CASE("only the public internet's addresses are global") {
  for (const char* address : {"11.0.0.1", "172.32.0.1", "100.128.0.1", "223.255.255.1", "2a00::1",
                              "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"})
    CHECK(global(address));
  for (const char* address : {"0.0.0.0",
                              "10.1.2.3",
                              "100.127.0.1",
                              "127.9.9.9",
                              "169.254.7.7",
                              "172.31.255.255",
                              "192.168.0.1",
                              "198.19.0.1",
                              "224.0.0.1",
                              "255.255.255.255",
                              "::",
                              "::1",
                              "::11.0.0.1",
                              "::ffff:127.0.0.1",
                              "64:ff9b::10.0.0.1",
                              "64:ff9b:1::11.0.0.1",
                              "2001::1",
                              "2001:db8::1",
                              "2002:a00:1::1",
                              "fd00::1",
                              "fe80::1",
                              "fec0::1",
                              "ff02::1"}) {
    INFO(address);
    CHECK_FALSE(global(address));
  }
}

TEST_CASE("a page's text is what a reader came for") {
  const Document document =
      parse_html(R"(<title> A &amp; B </title><style>no</style><header>no</header><nav>no</nav>
    <article><header><h1>Link <em>or</em>der</h1></header><p>One
    line.<br>Two.</p><pre>a
    b</pre><table><tr><td>x<td>y</table><script>no</script><svg><title>no</title></svg><p hidden>no
    <p style="DISPLAY: none">no<p aria-hidden=true>no<div contenteditable>no</div><dialog>no</dialog>
    <form>no<input type=Password value=no></form><template>no</template></article><footer>no</footer>)");
  CHECK(document.title == "A & B");
  CHECK(document.text == "Link order\nOne line.\nTwo.\na\nb\nx y");
  CHECK(document.asks_for_password);
  CHECK(parse_html("<p>cookies<main>the text</main>").text == "the text");
}

TEST_CASE("what is nested too deeply is left out") {
  std::string html = "shallow";
  for (int depth = 0; depth < 2000; ++depth) html += "<div>";
  CHECK(parse_html(html + "deep").text == "shallow");
}

TEST_CASE("text is decoded by its mark, its label or its looks") {
  CHECK(charset_in("text/html; Charset=\"Shift_JIS\"") == "shift_jis");
  CHECK(to_utf8("\x93\xfa\x96\x7b", "shift_jis") == "日本");
  CHECK(to_utf8("\x93x\x94", "iso-8859-1") == "“x”");
  CHECK(to_utf8("\xef\xbb\xbfé", "koi8-r") == "é");
  CHECK(to_utf8("é", "nonsense") == "é");
  CHECK(to_utf8("caf\xe9", "") == "café");
  CHECK(to_utf8("", "").empty());
}

TEST_CASE("a filter is bounded in time, memory and output") {
  using End = os::Filtered::End;
  const std::string input(500'000, 'x');
  CHECK(filter("cat", {}, input).output == input);
  CHECK(filter("true", {}, input).end == End::done);
  CHECK(filter("yes", {}).output.size() == std::size_t{1} << 20);
  CHECK(filter("sleep", {"600"}, input, 1s).end == End::timed_out);
  CHECK(filter("sh", {"-c", "read go && exec dd if=/dev/zero bs=512M count=1"}, "\n").end == End::failed);
  CHECK_THROWS_AS(filter("waymark-no-such-program", {}), std::system_error);
}
