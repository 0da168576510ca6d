// The records of an export as the elements of schemas/activity.xsd, and back.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace waymark {

std::string activity_xml_start();
std::string activity_xml_element(const nlohmann::ordered_json& record);
std::string activity_xml_end();

struct XmlRecord {
  std::int64_t line = 0;
  double share = 0;                   // Of the document, before it.
  std::function<std::string()> json;  // May throw std::invalid_argument.
};

// Throws, naming the file, if the text is not well-formed or is not activity. No entity is ever resolved.
void read_activity_xml(std::string text, const std::string& name,
                       const std::function<void(const XmlRecord&)>& visit);

}  // namespace waymark
