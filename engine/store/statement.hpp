// Converts between typed values and SQLite's parameters and columns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/bytes.hpp"
#include "base/time.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace waymark {

// Binds as a BLOB; a plain string binds as TEXT.
struct Blob {
  std::string_view bytes;
};

[[noreturn]] void throw_sqlite_error(sqlite3* connection);

// One use of a prepared statement. Bound strings are not copied, and must outlive it.
class Statement {
 public:
  explicit Statement(sqlite3_stmt* statement) : statement_(statement) {}
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  template <class... Arguments>
  void bind_all(const Arguments&... arguments) {
    [[maybe_unused]] int index = 0;
    (bind(++index, arguments), ...);
  }

  // False after the last row.
  bool step();

  template <class... Columns>
  std::tuple<Columns...> columns() const {
    return [&]<int... Index>(std::integer_sequence<int, Index...>) {
      return std::tuple<Columns...>{column<Columns>(Index)...};
    }(std::make_integer_sequence<int, sizeof...(Columns)>());
  }

 private:
  template <class T>
  static constexpr bool kOptional = requires(T value) { value.has_value(); };
  template <class T>
  static constexpr bool kTimePoint = requires(T value) { value.time_since_epoch(); };
  template <class T>
  static constexpr bool kBytes = requires(T value) { view(value); };

  template <class T>
  void bind(int index, const T& value) {
    if constexpr (kOptional<T>) {
      value ? bind(index, *value) : bind_null(index);
    } else if constexpr (kTimePoint<T>) {
      bind_integer(index, value.time_since_epoch().count());
    } else if constexpr (kBytes<T>) {
      bind_blob(index, view(value));
    } else if constexpr (std::is_same_v<T, Blob>) {
      bind_blob(index, value.bytes);
    } else if constexpr (std::is_floating_point_v<T>) {
      bind_real(index, value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      bind_integer(index, static_cast<std::int64_t>(value));
    } else {
      bind_text(index, value);
    }
  }

  template <class T>
  T column(int index) const {
    if constexpr (kOptional<T>) {
      return is_null(index) ? T() : T(column<typename T::value_type>(index));
    } else if constexpr (kTimePoint<T>) {
      return T(typename T::duration(integer(index)));
    } else if constexpr (kBytes<T>) {
      return to_bytes<T>(bytes(index)).value_or(T());
    } else if constexpr (std::is_floating_point_v<T>) {
      return real(index);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(integer(index));
    } else {
      return T(bytes(index));
    }
  }

  void bind_null(int index);
  void bind_integer(int index, std::int64_t value);
  void bind_real(int index, double value);
  void bind_text(int index, std::string_view value);
  void bind_blob(int index, std::string_view value);
  void check(int result) const;

  bool is_null(int index) const;
  std::int64_t integer(int index) const;
  double real(int index) const;
  std::string_view bytes(int index) const;

  sqlite3_stmt* statement_;
};

}  // namespace waymark
