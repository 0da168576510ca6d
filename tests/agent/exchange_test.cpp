#include <catch2/catch.hpp>
#include <random>

#include "gossip/answer.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

namespace {

struct Two {
  Two() {
    a.found("a");
    b.join(a, "b");
  }

  void publish(Person& person, std::size_t count, int days) {
    std::vector<Record> records;
    for (; count > 0; --count) {
      const Instant time = kStart + std::chrono::days(random() % days);
      records.push_back(person.pool->seal_mark({"query", url(result(1)), "", 50}, day_of(time), time));
    }
    person.pool->publish(std::move(records));
  }

  static std::vector<RecordKey> keys(const Person& person) {
    std::vector<RecordKey> all;
    for (const StoredKey& stored : person.pool->replica().tree().keys("")) all.push_back(stored.key);
    return all;
  }

  std::size_t exchange() const { return lab::exchange(a.pool->replica(), b.pool->replica()); }

  Meeting meeting(Person& host, const Person& other) {
    return {host.pool->replica(), other.pool->device().public_key(), day_of(kStart), traffic};
  }

  Traffic traffic;
  std::mt19937 random{1};
  Person a{1};
  Person b{2};
};

}  // namespace

TEST_CASE_METHOD(Two, "one exchange makes any two replicas equal") {
  random.seed(GENERATE(range(0, 8)));
  std::size_t total = keys(a).size();
  for (int round = 0; round < 3; ++round) {
    for (Person* person : {&a, &b}) {
      const std::size_t count = random() % 3 == 0 ? 0 : random() % (1 + random() % 700);
      publish(*person, count, random() % 2 == 0 ? 1 : 400);
      total += count;
    }
    exchange();
    REQUIRE(keys(a).size() == total);
    REQUIRE(keys(a) == keys(b));
    REQUIRE(a.pool->replica().tree().hash("") == KeyTree(a.profile.db(), a.pool->id()).hash(""));
  }
}

TEST_CASE_METHOD(Two, "the cost of an exchange follows the difference") {
  publish(a, 5000, 100);
  CHECK(exchange() > 1'000'000);
  CHECK(exchange() < 100);
  publish(b, 1, 1);
  CHECK(exchange() < 2500);
}

TEST_CASE_METHOD(Two, "a filter leaves the other branches alone") {
  publish(b, 10, 1);
  lab::exchange(a.pool->replica(), b.pool->replica(), {shelf_prefix(Shelf::roster)});
  CHECK(keys(a).size() + 10 == keys(b).size());
}

TEST_CASE_METHOD(Two, "a forged record in a push does not stop the true ones") {
  wire::Message push;
  std::string forged = b.pool->seal_mark({"query", url(result(1)), "", 50}, day_of(kStart), kStart).bytes;
  push.mutable_push()->add_records(forged);
  forged.back() ^= 1;
  push.mutable_push()->add_records(forged);
  push.mutable_push()->add_records("noise");
  Meeting at_a = meeting(a, b);
  CHECK(answer(at_a, push).stored().count() == 1);
  CHECK(answer(at_a, push).stored().count() == 0);
  CHECK(at_a.wasted == 4);
}

TEST_CASE_METHOD(Two, "a member who invents branches for ever is cut off") {
  Exchange run(meeting(a, b));
  wire::Message greeting;
  greeting.mutable_greeting();
  REQUIRE(run.next());
  run.take(greeting);
  const auto play = [&] {
    while (const std::optional<wire::Message> request = run.next()) {
      wire::Message reply;
      wire::Differences& differences = *reply.mutable_differences();
      int invented = 0;
      for (int index = 0; index < request->compare().branches_size() && invented < 20; ++index) {
        if (request->compare().branches(index).prefix().size() == 30) continue;
        wire::Difference& difference = *differences.add_differences();
        difference.set_branch(index);
        for (std::size_t child = 0; child < kFanout; ++child) difference.add_children("invented");
        ++invented;
      }
      run.take(reply);
    }
  };
  CHECK_THROWS_WITH(play(), Contains("broke the protocol"));
}

TEST_CASE_METHOD(Two, "damaged messages are refused or harmless") {
  publish(a, 100, 3);
  exchange();
  const std::vector<RecordKey> before = keys(b);
  wire::Message compare;
  compare.mutable_compare()->add_branches()->set_prefix(shelf_prefix(Shelf::content));
  wire::Message push;
  push.mutable_push()->add_records(
      a.pool->seal_mark({"query", url(result(1)), "", 50}, day_of(kStart), kStart).bytes);
  Meeting at_b = meeting(b, a);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = encode(round % 2 == 0 ? compare : push);
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(byte ^ (1 + random() % 255));
    try {
      answer(at_b, decode(bytes));
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
  CHECK(keys(b) == before);
}
