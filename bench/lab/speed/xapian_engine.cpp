#include <xapian.h>

#include <cstdlib>
#include <memory>

#include "lab/speed/engine.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

// Xapian's errors are not std::exceptions.
template <class Work>
auto reporting_errors(Work work) {
  try {
    return work();
  } catch (const Xapian::Error& error) {
    throw std::runtime_error("Xapian: " + error.get_description());
  }
}

void write_draft(const fs::path& spool, const fs::path& draft) {
  // In pages, five times the default. There is no call to set it.
  ::setenv("XAPIAN_FLUSH_THRESHOLD", "50000", 1);
  Xapian::WritableDatabase database(draft, Xapian::DB_CREATE | Xapian::DB_BACKEND_GLASS | Xapian::DB_NO_SYNC |
                                               Xapian::DB_DANGEROUS | Xapian::DB_NO_TERMLIST);
  Xapian::TermGenerator terms;
  terms.set_stemmer(Xapian::Stem("english"));
  // The default would index each word twice, with and without its ending.
  terms.set_stemming_strategy(Xapian::TermGenerator::STEM_ALL);
  each_spooled_page(spool, [&](const CorpusPage& page) {
    const Xapian::Document document;
    terms.set_document(document);
    terms.index_text(page.title, kPeerTitleWeight);
    terms.increase_termpos(1);
    terms.index_text(page.text);
    terms.increase_termpos(1);
    terms.index_text(std::string(without_scheme(page.url)));
    database.add_document(document);
  });
  database.commit();
}

void index(const fs::path& spool, const fs::path& folder) {
  const fs::path draft = folder / "draft";
  reporting_errors([&] {
    write_draft(spool, draft);
    Xapian::Database(draft).compact(folder / "compact", Xapian::Compactor::FULLER);
  });
  fs::remove_all(draft);
}

struct Searcher {
  explicit Searcher(const fs::path& folder) : enquire(Xapian::Database(folder / "compact")) {
    parser.set_stemmer(Xapian::Stem("english"));
    parser.set_stemming_strategy(Xapian::QueryParser::STEM_ALL);
    enquire.set_docid_order(Xapian::Enquire::DONT_CARE);
  }

  std::size_t search(const std::string& query) {
    enquire.set_query(
        parser.parse_query(query, Xapian::QueryParser::FLAG_PHRASE | Xapian::QueryParser::FLAG_LOVEHATE));
    return enquire.get_mset(0, kTopHits).size();
  }

  Xapian::Enquire enquire;
  Xapian::QueryParser parser;
};

TimeQueries open(const fs::path& folder) {
  const auto searcher = reporting_errors([&] { return std::make_shared<Searcher>(folder); });
  return one_by_one([searcher](const SpeedQuery& query) {
    return reporting_errors([&] { return time_search([&] { return searcher->search(query.for_peers); }); });
  });
}

}  // namespace

Engine xapian_engine() { return {index, open}; }

}  // namespace waymark::lab
