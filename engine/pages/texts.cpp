#include "pages/texts.hpp"

#include <unicode/utf8.h>
#include <zstd.h>

#include <memory>
#include <stdexcept>

namespace waymark {
namespace {

constexpr int kLevel = 1;

}  // namespace

PackedText pack_text(std::string_view text) {
  if (text.size() > kMaxPageBytes) {
    auto end = static_cast<std::int32_t>(kMaxPageBytes);
    U8_SET_CP_START(byte_data(text), 0, end);
    text = text.substr(0, end);
  }
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  std::string packed(ZSTD_compressBound(text.size()), 0);
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), text.data(), text.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  return {packed.substr(0, size)};
}

std::string unpack_text(std::string_view packed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  std::string text(
      std::min<std::size_t>(ZSTD_getFrameContentSize(packed.data(), packed.size()), kMaxPageBytes), 0);
  if (ZSTD_decompressDCtx(context.get(), text.data(), text.size(), packed.data(), packed.size()) !=
      text.size()) {
    throw std::runtime_error("a page's stored text is damaged");
  }
  return text;
}

bool keep_text(Database& db, const PageText& page) {
  const PageKey key = page_key(page.url);
  const Blob body{page.text.bytes};
  // The same text belongs to the latest visit that showed it, and lasts as long.
  if (page.visit) {
    db.run(
        "UPDATE texts SET visit = ?1, time = ?2 WHERE page = ?3 AND origin = 'browser' AND time <= ?2 AND "
        "body = ?4",
        page.visit, page.time, key, body);
  }
  // A text with no time never replaces one that has a time.
  if (db.count("SELECT 1 FROM texts WHERE page = ?1 AND (time > coalesce(?2, -1) OR "
               "(body = ?3 AND title = ?4 AND (?5 IS NOT NULL OR time IS ?2)))",
               key, page.time, body, page.title, page.visit) != 0) {
    return false;
  }
  db.run("DELETE FROM texts WHERE page = ?", key);
  db.run("INSERT INTO texts (page, origin, visit, time, url, title, body) VALUES (?, ?, ?, ?, ?, ?, ?)", key,
         kOriginNames.at(static_cast<std::size_t>(page.origin)), page.visit, page.time, page.url.text(),
         page.title, body);
  return true;
}

}  // namespace waymark
