#pragma once

#include <boost/date_time/gregorian/gregorian_types.hpp>
#include <optional>
#include <string>

namespace waymark {

// The first day of a day, week, month or year as people write it, in lower case. See read_since.
std::optional<boost::gregorian::date> read_day(const std::string& text, boost::gregorian::date today);

}  // namespace waymark
