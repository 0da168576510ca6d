// A pool of people in memory, who meet when a test says so.
#pragma once

#include <deque>

#include "support/person.hpp"

namespace waymark::test {

struct Team {
  Team() { founder.found("founder"); }

  Person& add(Person& inviter, const std::string& name, InvitationKind kind = InvitationKind::single) {
    Person& person = people.emplace_back(people.size() + 1);
    person.join(inviter, name, kind);
    return person;
  }

  static Replica& replica(const Person& person) { return person.pool->replica(); }

  // Each by their own clock.
  static std::size_t meet(Person& leader, Person& other) {
    Traffic traffic;
    return lab::exchange({replica(leader), replica(other).self().device, day_of(leader.now), traffic},
                         {replica(other), replica(leader).self().device, day_of(other.now), traffic});
  }

  // Twice round, through the founder.
  void mingle() {
    for (int round = 0; round < 2; ++round) {
      for (Person& person : people) {
        if (&person != &founder && replica(founder).roster().device(replica(person).self().device) != nullptr)
          meet(person, founder);
      }
    }
  }

  static bool agree(const Person& first, const Person& second) {
    return replica(first).tree().hash("") == replica(second).tree().hash("");
  }

  static RecordKey mark(Person& author, const std::string& query = "link order", int rank = 7) {
    Record record =
        author.pool->seal_mark({query, url(result(rank)), "", 90}, day_of(author.now), author.now);
    const RecordKey key = record.key;
    author.pool->publish({std::move(record)});
    return key;
  }

  // As `viewer` sees them.
  static Member seen(const Person& viewer, const Person& subject) {
    const Member* member = viewer.pool->roster().member(subject.pool->member());
    if (member == nullptr) throw std::invalid_argument("no such member");
    return *member;
  }

  std::deque<Person> people;
  Person& founder = people.emplace_back(1);
};

}  // namespace waymark::test
