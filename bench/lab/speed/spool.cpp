#include "lab/speed/spool.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <vector>

#include "lab/speed/interruption.hpp"

namespace waymark::lab {
namespace {

using Length = std::array<char, sizeof(std::uint32_t)>;

void read_field(std::istream& spool, std::string& field) {
  Length length{};
  spool.read(length.data(), length.size());
  field.resize(std::bit_cast<std::uint32_t>(length));
  spool.read(field.data(), std::ssize(field));
}

}  // namespace

void spool_page(std::ostream& spool, const CorpusPage& page) {
  throw_if_interrupted();
  for (const std::string* field : {&page.url, &page.title, &page.text}) {
    const auto length = std::bit_cast<Length>(static_cast<std::uint32_t>(field->size()));
    spool.write(length.data(), length.size()) << *field;
  }
}

void each_spooled_page(const std::filesystem::path& spool, const PageVisitor& visit) {
  std::vector<char> buffer(std::size_t{256} << 10);
  std::ifstream input;
  input.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
  input.open(spool, std::ios::binary);
  for (CorpusPage page; input.peek() != std::ifstream::traits_type::eof();) {
    throw_if_interrupted();
    for (std::string* field : {&page.url, &page.title, &page.text}) read_field(input, *field);
    if (input) visit(page);
  }
  if (input.fail()) throw std::runtime_error("cannot read " + spool.string());
}

}  // namespace waymark::lab
