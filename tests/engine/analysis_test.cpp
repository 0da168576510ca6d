#include <catch2/catch.hpp>

#include "support/shelf.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

using Queries = std::initializer_list<const char*>;

void check_text(const std::string& text, Queries finding, Queries missing = {}) {
  Shelf shelf;
  shelf.add({.text = text});
  shelf.follow();
  CAPTURE(text);
  for (const std::string query : finding) {
    CAPTURE(query);
    CHECK(shelf.ids({query}).size() == 1);
  }
  for (const std::string query : missing) {
    CAPTURE(query);
    CHECK(shelf.ids({query}).empty());
  }
}

}  // namespace

TEST_CASE("case, width and ligatures do not matter", "[search]") {
  check_text("SQLite STRASSE ΟΔΟΣ Москва İstanbul ｆｕｌｌ ﬁnal hy\u00adphen",
             {"sqlite", "SQLITE", "straße", "οδός", "МОСКВА", "istanbul", "full", "final", "hyphen"});
}

TEST_CASE("accents do not matter, on the page or in the query", "[search]") {
  const Queries either{"cafe", "café", "cafe\u0301", "zurich", "Zürich", "lodz", "Łódź", "resumes", "résumé"};
  check_text("Café Zürich Łódź résumés", either);
  check_text("Cafe Zurich Lodz resumes", either);
  check_text("cafe\u0301", {"café", "cafe"});
}

TEST_CASE("English words match across endings and apostrophes", "[search]") {
  check_text("The linker’s libraries weren't running, said O'Brien",
             {"library", "runs", "linker", "linker's", "weren’t", "werent", "obrien"}, {"link"});
}

TEST_CASE("a page's words are stemmed in its language", "[search]") {
  check_text(
      "Die Kinder spielen heute nicht vor den Häusern, weil es schon seit dem frühen Morgen regnet und ihre "
      "Eltern möchten, dass sie zuerst die Aufgaben für die Schule machen.",
      {"Haus", "häuser", "hauser", "Kindern", "Aufgabe", "\"frühe morgen\""}, {"Maus"});
  check_text(
      "Les chevaux mangeaient tranquillement dans la prairie pendant que les élèves de l'école regardaient "
      "les journaux avec leur professeur, qui était arrivé très tôt ce matin.",
      {"cheval", "manger", "journal", "école", "ecole", "l’école", "élève", "eleves", "arriver"}, {"cheveu"});
  check_text(
      "Los niños estaban cantando canciones en las bibliotecas de la ciudad mientras sus padres trabajaban "
      "en la oficina, porque todavía no habían terminado las clases.",
      {"cantar", "canción", "cancion", "niño", "ninos", "trabajar", "oficinas"}, {"contar"});
  check_text("Студенты читали интересные книги в новых библиотеках города, пока ещё шёл дождь.",
             {"книга", "книгами", "библиотека", "читать", "студентов", "еще"}, {"кнопка"});
}

TEST_CASE("one query finds pages in several languages", "[search]") {
  Shelf shelf;
  shelf.add({.text = "How to install the compilers"});
  shelf.add({.text = "Wir zeigen heute, wie man mit den neuen Compilern arbeitet und warum sich der Umstieg "
                     "für die meisten Entwickler schon nach wenigen Tagen lohnt."});
  shelf.add(
      {.text = "Как установить compiler на новый компьютер и не потерять при этом свои старые настройки"});
  shelf.follow();
  CHECK(shelf.ids({"compiler"}).size() == 3);
}

TEST_CASE("words are found within text without spaces, and a name does not match loosely", "[search]") {
  check_text("我在北京大学学习计算机科学。", {"北京", "大学", "\"北京大学\"", "计算机", "北京天气", "京"},
             {"南京", "\"北京科学\"", "\"大学北京\"", "+京北"});
  check_text("北方的京剧和大的学校", {}, {"北京", "\"北京大学\"", "大学"});
  check_text("昨日、東京タワーでiPhoneを買いました。",
             {"東京", "タワー", "ﾀﾜｰ", "\"東京タワー\"", "iphone", "\"iPhoneを買\""},
             {"京都", "\"東京ドーム\""});
  check_text("東京のタワー", {"東京 タワー", "東京の天気"}, {"\"東京タワー\""});
  check_text("ฉันชอบกินข้าวผัดที่กรุงเทพมหานคร", {"ข้าว", "กรุงเทพ", "\"กินข้าวผัด\"", "ข้าวเหนียว"},
             {"ขาว", "\"ชอบข้าว\"", "เชียงใหม่"});
  check_text("나는 서울에서 한국어를 공부합니다", {"서울", "한국어", "\"서울에서 한국어\""},
             {"부산", "울산", "\"한국어 서울\""});
}

TEST_CASE("languages named with signs are kept apart", "[search]") {
  check_text("Lambdas in C++, since C++11.", {"c++", "+C++", "\"in c++\"", "\"c++11\""}, {"c", "c#"});
  check_text("Lambdas in C#.", {"c#", "+C#"}, {"c", "c++", "f#"});
  check_text("Pointers in C.", {"c"}, {"c++", "c#"});
}

TEST_CASE("an identifier is found whole and by its parts", "[search]") {
  check_text("Use std::vector<int> here", {"std::vector", "\"std::vector\"", "vector", "+std::vector<int>"},
             {"std::map", "boost::vector"});
  check_text("A vector is not in std", {}, {"std::vector"});
  check_text("net::ERR_SSL_PROTOCOL_ERROR",
             {"ERR_SSL_PROTOCOL", "err_ssl_protocol_error", "+ERR_SSL_PROTOCOL_ERROR", "ssl"},
             {"ERR_SSL_VERSION"});
  check_text(
      "document.getElementById('a')",
      {"getElementById", "getelementbyid", "get_element_by_id", "element", "\"document.getElementById\""},
      {"getElementsByName"});
  check_text("how to get element by id", {"getElementById"}, {"\"getElementById\""});
  check_text("Python 3.11 reads UTF-8 in __init__", {"3.11", "utf8", "init", "__init__"}, {"3.12", "11.3"});
  check_text("Upgrade to v3.11.2 now", {"3.11", "3.11.2", "v3.11.2"}, {"3.11.5", "11.2"});
}

TEST_CASE("a quoted identifier is found behind its qualifiers", "[search]") {
  check_text("net::ERR_SSL_PROTOCOL_ERROR", {"\"ERR_SSL_PROTOCOL_ERROR\""}, {"\"ERR_SSL_VERSION\""});
  check_text("call std::vector::push_back now", {"\"std::vector\"", "\"push_back\""}, {"\"pop_back\""});
}

TEST_CASE("a page of odd bytes or of one endless word is indexed", "[search]") {
  check_text("zebra\xff\xc3 \xe2\x82quagga \u3164 \ufdfa", {"zebra", "quagga"});
  check_text(std::string(100'000, 'z') + " okapi", {"okapi", std::string(200, 'z').c_str()});
}
