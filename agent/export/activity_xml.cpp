#include "export/activity_xml.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>

#include "api/json.hpp"
#include "export/records.hpp"
#include "export/xml_text.hpp"

namespace waymark {
namespace {

using namespace std::string_view_literals;

// A record's members are attributes, but for a page's `text`, which is its content, and a visit's `search`,
// `results` and `events`, which are elements.
constexpr std::array kUnquoted{"amount"sv, "blocked"sv, "imported"sv, "place"sv,  "rank"sv,
                               "tab"sv,    "tabs"sv,    "version"sv,  "window"sv, "windows"sv};

pugi::xml_node append(pugi::xml_node parent, const char* name, const Json& object) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (key == kRecordKey || value.is_structured()) continue;
    const std::string text =
        value.is_string() ? escape_for_xml(value.get_ref<const std::string&>()) : value.dump();
    if (key == "text") {
      element.text() = text.c_str();
    } else {
      element.append_attribute(key.c_str()) = text.c_str();
    }
  }
  return element;
}

Json attributes_of(pugi::xml_node element) {
  Json object = Json::object();
  for (const pugi::xml_attribute attribute : element.attributes()) {
    Json value;
    if (std::ranges::find(kUnquoted, attribute.name()) != kUnquoted.end())
      value = Json::parse(attribute.value(), nullptr, false);
    object[attribute.name()] = value.is_number() || value.is_boolean()
                                   ? std::move(value)
                                   : Json(unescape_from_xml(attribute.value()));
  }
  return object;
}

std::string json_of(pugi::xml_node element) try {
  Json record = attributes_of(element);
  record[kRecordKey] = element.name();
  if (element.name() == "page"sv) {
    std::string text;
    for (const pugi::xml_node part : element) text += part.value();
    record["text"] = unescape_from_xml(text);
  } else if (element.name() == "visit"sv) {
    record["events"] = json_array(element.children("event"), attributes_of);
    if (const pugi::xml_node search = element.child("search")) {
      record["search"] = attributes_of(search);
      record["search"]["results"] = json_array(search.children("result"), attributes_of);
    }
  }
  return record.dump();
} catch (const Json::type_error&) {
  throw std::invalid_argument("it is not in UTF-8; save the file in that encoding");
}

struct StringWriter final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

}  // namespace

std::string activity_xml_start() {
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<activity version=\"{}\">\n",
                     kExportVersion);
}

std::string activity_xml_element(const Json& record) {
  pugi::xml_document document;
  const pugi::xml_node element =
      append(document, record[kRecordKey].get_ref<const std::string&>().c_str(), record);
  if (record.contains("search")) {
    const pugi::xml_node search = append(element, "search", record["search"]);
    for (const Json& result : record["search"]["results"]) append(search, "result", result);
  }
  if (record.contains("events")) {
    for (const Json& event : record["events"]) append(element, "event", event);
  }
  StringWriter writer;
  element.print(writer, "  ", pugi::format_default, pugi::encoding_utf8, 1);
  return std::move(writer.text);
}

std::string activity_xml_end() { return "</activity>\n"; }

void read_activity_xml(std::string text, const std::string& name,
                       const std::function<void(const XmlRecord&)>& visit) {
  // Parsing in place overwrites the text.
  std::vector<std::uint32_t> line_ends;
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; ++at)
    line_ends.push_back(static_cast<std::uint32_t>(at));
  const auto line_at = [&](std::ptrdiff_t offset) {
    return 1 + std::ranges::lower_bound(line_ends, offset) - line_ends.begin();
  };

  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(
      text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_doctype);
  if (!parsed) {
    throw std::invalid_argument(fmt::format("{} is not well-formed XML, or is cut short: line {}: {}", name,
                                            line_at(parsed.offset), parsed.description()));
  }
  for (const pugi::xml_node node : document) {
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find("<!ENTITY") != std::string::npos)
      throw std::invalid_argument(name + " declares entities, which are never resolved");
  }
  const pugi::xml_node root = document.document_element();
  if (root.name() != "activity"sv || root.attribute("version").empty())
    throw std::invalid_argument(name + " is XML, but its root is not <activity version=\"1\">");
  const auto take = [&](pugi::xml_node element) {
    const std::ptrdiff_t offset = element.offset_debug();
    visit({line_at(offset), static_cast<double>(offset) / static_cast<double>(text.size()),
           [&] { return json_of(element); }});
  };
  take(root);
  for (const pugi::xml_node element : root) {
    if (element.type() == pugi::node_element) take(element);
  }
}

}  // namespace waymark
