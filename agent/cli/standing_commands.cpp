#include <fmt/format.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/show.hpp"

namespace waymark::cli {
namespace {

std::string past_performance(const Json& searcher) {
  return searcher.contains("past_performance") ? fmt::format("{:.2f}", real(searcher["past_performance"]))
                                               : "new";
}

std::string effort_words(const Json& effort) {
  return fmt::format("{:.0f}% success, {:.3g} pages, {:.3g} queries, {:.0f} s", 100 * real(effort["success"]),
                     real(effort["pages"]), real(effort["queries"]), real(effort["seconds"]));
}

void show_expertise(std::ostream& out, const Json& expertise) {
  const Json& me = expertise["me"];
  out << fmt::format(
      "You: {:.2f}, from {} and {} ({:.1f} hours)\n  past performance {}, experience {:.2f}, competence "
      "{:.2f}\n",
      real(me["score"]), count(me["searches"], "search"), count(me["pages"], "page"), real(me["hours"]),
      past_performance(me), real(me["experience"]), real(me["competence"]));
  if (me["usual"]["pages"] != 0) out << "  a usual session: " << effort_words(me["usual"]) << '\n';
  if (me["hardest"]["pages"] != 0) out << "  a hard one:      " << effort_words(me["hardest"]) << '\n';
  if (!expertise["members"].empty()) out << "\nscore  past  experience  competence  factor  member\n";
  for (const Json& member : expertise["members"]) {
    out << fmt::format("{:5.2f}  {:>4}  {:>8}/3  {:>8}/3  {:6.2f}  {}\n", real(member["score"]),
                       past_performance(member), member["levels"]["experience"].get<int>(),
                       member["levels"]["competence"].get<int>(), real(member["factor"]),
                       member_name(member));
  }
}

void explain_trust(std::ostream& out, const Json& member) {
  const auto line = [&](bool shown, const std::string& words) {
    out << (shown ? "    " + words + '\n' : "");
  };
  const auto record = [](const Json& of) {
    return fmt::format("agreed on {:.1f} pages and disagreed on {:.1f}", real(of["agreed"]),
                       real(of["disagreed"]));
  };
  const auto any = [](const Json& of) { return of["agreed"] != 0 || of["disagreed"] != 0; };
  out << fmt::format("{:.2f}  {}\n", real(member["trust"]), member_name(member));
  line(true, fmt::format("= belief {:.2f} + uncertainty {:.2f} × prior {:.2f}", real(member["belief"]),
                         real(member["uncertainty"]), real(member["prior"])));
  line(!any(member),
       "Nothing of theirs has been compared with your outcomes, or with members whom you believe.");
  line(any(member["with_me"]), "With your own outcomes, they " + record(member["with_me"]) + '.');
  line(any(member) && record(member) != record(member["with_me"]),
       "With members whom you believe as well, they " + record(member) + '.');
  line(member["copied"] != 0,
       fmt::format("{:.1f} more agreements only repeated what was public, and do not count.",
                   real(member["copied"])));
  line(member["vouched"] != 0,
       fmt::format("They invited you, which counts as {:.1f} agreements.", real(member["vouched"])));
  line(member["hops"] != 0, "They vouch for others, from " + count(member["hops"], "hop") + " away.");
  line(true,
       member["voice"] == 0
           ? "Their marks move nothing."
           : fmt::format("Their voice is {:.2f}, of which {:.2f} is earned; their branch shares the rest.",
                         real(member["voice"]), real(member["earned"])));
}

void show_trust(std::ostream& out, const Json& trust) {
  if (trust["members"].empty()) out << "There are no other members.\n";
  std::vector<Json> members = trust["members"];
  std::ranges::stable_sort(members, std::greater(), [](const Json& member) { return real(member["trust"]); });
  for (const Json& member : members) explain_trust(out, member);
}

void show_questions(std::ostream& out, const Json& list) {
  if (list["questions"].empty()) out << "The pool has no practice questions.\n";
  int number = 0;
  for (const Json& question : list["questions"]) {
    out << fmt::format("{:>3}. {}\n", ++number, text(question["question"]));
    if (question.contains("result")) out << "       " << effort_words(question["result"]) << '\n';
  }
}

void add_practice_commands(const Command& waymark) {
  const Command practice =
      waymark.add("practice", "Measure your searching on questions whose answers are known",
                  {"practice list", "practice start 2", "practice done"});
  const auto add = [&](const char* action, const char* help, const char* example, Action run = nullptr) {
    const Command command =
        practice.add(action, help, {example},
                     run ? std::move(run) : calls_with("practice", "action", action, show_questions));
    pool_param(command, "--pool").type("NAME");
    return command;
  };
  add("list", "List the pool's questions, with your results", "practice list");
  for (const Command& verb :
       {add("start", "Start on a question, and then search in your browser", "practice start 2",
            calls_with("practice", "action", "start",
                       [](std::ostream& out, const Json& /*list*/) {
                         out << "Search in your browser. Run `waymark practice done` when you have the "
                                "answer, or give up.\n";
                       })),
        add("remove", "Remove a question; for administrators", "practice remove 2")}) {
    verb.number("NUMBER", "number", "From `waymark practice list`").required();
  }
  add("done", "Judge your searches since you started", "practice done");
  add("share", "Tell the pool how you did, as one level from 0 to 3", "practice share");
  const Command set =
      add("add", "Set a question; for administrators",
          "practice add 'Why does the order of libraries matter?' https://example.org/a", [](Invocation& in) {
            in.params["answers"] = in.words;
            if (in.params.contains("near")) in.params["near"] = Json::array({in.params["near"]});
            calls_with("practice", "action", "add", show_questions)(in);
          });
  set.text("QUESTION", "question", "What to find out").required();
  set.words("URL", "The pages that answer it").required();
  set.text("--near", "near", "A page that links to an answer, which counts half").type("URL");
  set.number("--difficulty", "difficulty", "From 0 to 3 (default: 1)");
}

}  // namespace

void add_standing_commands(const Command& waymark) {
  waymark.add("expertise", "Show how good a searcher you are, and each member", {"expertise"},
              calls("expertise", show_expertise));
  waymark.add("trust", "Show how far each member is believed, and why", {"trust"},
              calls("trust", show_trust));
  add_practice_commands(waymark);
}

}  // namespace waymark::cli
