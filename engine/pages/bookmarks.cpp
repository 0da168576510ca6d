#include "pages/bookmarks.hpp"

namespace waymark {

bool keep_bookmark(Database& db, const Bookmark& bookmark) {
  const PageKey key = page_key(bookmark.url);
  const bool first = db.count("SELECT 1 FROM bookmarks WHERE page = ?", key) == 0;
  db.run(
      "INSERT INTO bookmarks (page, time, url, title, folder, tags, note) VALUES (?1, ?2, ?3, ?4, ?5, ?6, "
      "?7) "
      "ON CONFLICT (page) DO UPDATE SET time = coalesce(time, ?2), title = iif(title = '', ?4, title), "
      "folder = iif(folder = '', ?5, folder), tags = iif(tags = '', ?6, tags), note = iif(note = '', ?7, "
      "note)",
      key, bookmark.time, bookmark.url.text(), bookmark.title, bookmark.folder, bookmark.tags, bookmark.note);
  return first;
}

}  // namespace waymark
