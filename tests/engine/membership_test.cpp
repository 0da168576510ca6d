#include <catch2/catch.hpp>

#include "pool/administration.hpp"
#include "ranking/mutes.hpp"
#include "support/team.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

namespace {

struct Office : Team {
  static void expel(Person& admin, const Person& subject, bool branch = false, bool erase = false) {
    remove(*admin.pool, plan_removal(*admin.pool, seen(admin, subject), branch, erase, admin.now), admin.now);
  }

  static void promote(Person& admin, const Person& subject) {
    appoint(*admin.pool, seen(admin, subject), admin.now);
  }

  static Invite invite(Person& inviter, std::initializer_list<const Person*> doors,
                       InvitationKind kind = InvitationKind::single) {
    std::vector<Peer> peers;
    for (const Person* door : doors) peers.push_back({door->pool->device().public_key()});
    return issue_invite(*inviter.pool, peers, kind, std::chrono::days(7), inviter.now);
  }

  Person& enter(Person& door, const Invite& invitation, const std::string& name) {
    Person& person = people.emplace_back(people.size() + 1);
    try {
      person.pool = &lab::join_pool(*door.pool, invitation, person.profile, name, person.now);
    } catch (...) {
      people.pop_back();
      throw;
    }
    meet(person, door);
    return person;
  }

  Person& first = add(founder, "first");
  Person& second = add(founder, "second");
};

}  // namespace

TEST_CASE_METHOD(Office,
                 "a removed member learns it, drops the replica, gets nothing more, and can retract") {
  const RecordKey theirs = mark(first);
  const RecordKey others = mark(second, "other words", 3);
  mingle();
  REQUIRE(replica(first).has(others));
  expel(founder, first);
  const RecordKey later = mark(founder, "later words", 4);
  Person& newcomer = add(founder, "newcomer");
  GENERATE(false, true) ? meet(first, founder) : meet(founder, first);

  CHECK(first.pool->membership() == Membership::removed);
  CHECK_FALSE(first.pool->needs_network());
  CHECK_FALSE(replica(first).has(others));
  CHECK_FALSE(replica(first).has(later));
  CHECK(first.pool->roster().member(newcomer.pool->member()) == nullptr);
  CHECK(first.order("other words") == results());
  CHECK_THROWS_WITH(mark(first), Contains("were removed"));
  CHECK(founder.order("link order").front() == result(7));

  first.pool->retract({theirs}, first.now);
  CHECK(first.pool->needs_network());
  GENERATE(false, true) ? meet(first, founder) : meet(founder, first);
  CHECK_FALSE(first.pool->needs_network());
  mingle();
  for (const Person* person : {&founder, &second, &newcomer}) CHECK_FALSE(replica(*person).has(theirs));
}

TEST_CASE_METHOD(Office, "what a removed member passes to one who has not heard is void once they do") {
  promote(founder, first);
  mingle();
  expel(founder, first);
  first.now += 48h;
  const RecordKey late = mark(first);
  Person& accomplice = add(first, "accomplice");
  promote(first, accomplice);
  open_pool(*first.pool, first.now);
  meet(second, first);
  REQUIRE(second.pool->roster().is_open());

  meet(second, founder);
  CHECK(agree(second, founder));
  CHECK_FALSE(second.pool->roster().is_open());
  CHECK_FALSE(replica(second).has(late));
  CHECK(second.pool->roster().member(accomplice.pool->member()) == nullptr);
}

TEST_CASE_METHOD(Office,
                 "invitees stay unless they are removed with their inviter, and marks unless erased") {
  Person& child = add(first, "child");
  Person& grandchild = add(child, "grandchild");
  const RecordKey key = mark(grandchild);
  meet(child, grandchild);
  meet(first, child);
  mingle();
  const bool branch = GENERATE(false, true);
  const bool erase = GENERATE(false, true);
  CHECK(plan_removal(*founder.pool, seen(founder, first), branch, erase, kStart).names.size() ==
        (branch ? 3 : 1));
  expel(founder, first, branch, erase);
  mingle();
  CHECK(grandchild.pool->membership() == (branch ? Membership::removed : Membership::member));
  CHECK(second.pool->roster().size() == (branch ? 2 : 4));
  CHECK(replica(second).has(key) == !(branch && erase));
}

TEST_CASE_METHOD(Office, "of two administrators who remove each other, the senior stays") {
  Person& third = add(founder, "third");
  promote(founder, first);
  founder.now += 24h;
  promote(founder, second);
  mingle();
  CHECK_THROWS_WITH(expel(second, first), Contains("senior to you"));
  CHECK_THROWS_WITH(expel(first, founder), Contains("senior to you"));
  CHECK_THROWS_WITH(expel(third, second), Contains("only an administrator"));
  std::vector overreach{second.pool->seal(second.pool->member_key(), Removal{first.pool->member()}, kStart)};
  CHECK(replica(founder).add(overreach).records == 0);
  expel(second, third);
  expel(first, second);
  meet(third, second);
  REQUIRE(third.pool->membership() == Membership::removed);
  meet(founder, first);
  mingle();
  CHECK(second.pool->membership() == Membership::removed);
  CHECK(first.pool->me().admin);
  CHECK(third.pool->membership() == Membership::member);
  CHECK(agree(third, founder));
}

TEST_CASE_METHOD(Office, "a junior cannot unseat a senior by removing their inviter") {
  Person& senior = add(first, "senior");
  meet(first, founder);
  promote(founder, senior);
  founder.now += 24h;
  promote(founder, second);
  mingle();
  second.pool->publish({second.pool->seal(second.pool->member_key(),
                                          Removal{.member = first.pool->member(), .branch = true}, kStart)});
  meet(second, founder);
  meet(senior, founder);
  CHECK(senior.pool->me().admin);
}

TEST_CASE_METHOD(Office,
                 "a dismissed administrator's acts stand up to then, and they can be appointed again") {
  Person& third = add(founder, "third");
  promote(founder, first);
  mingle();
  expel(first, third);
  first.pool->propose({"a.example"}, {}, kStart);
  meet(first, founder);
  CHECK(founder.pool->roster().proposal().hosts == Strings{"a.example"});
  dismiss(*founder.pool, seen(founder, first), kStart);
  expel(first, second);
  mingle();
  CHECK(third.pool->membership() == Membership::removed);
  CHECK(second.pool->membership() == Membership::member);
  CHECK_FALSE(first.pool->me().admin);
  promote(founder, first);
  mingle();
  CHECK(first.pool->me().admin);
}

TEST_CASE_METHOD(Office, "leaving erases one's marks or leaves them, and erasing can come later") {
  const RecordKey key = mark(first);
  mingle();
  const bool erase = GENERATE(false, true);
  first.pool->leave(erase, kStart);
  CHECK(first.pool->needs_network());
  GENERATE(false, true) ? meet(first, founder) : meet(founder, first);
  CHECK_FALSE(first.pool->needs_network());
  meet(second, founder);
  CHECK(seen(second, first).membership == Membership::left);
  CHECK(replica(second).has(key) == !erase);
  first.pool->leave(true, kStart);
  mingle();
  for (const Person& person : people) CHECK_FALSE(replica(person).has(key));
}

TEST_CASE_METHOD(Office, "opening withholds each member's marks from newcomers until that member agrees") {
  const RecordKey key = mark(first);
  mingle();
  CHECK_THROWS_WITH(invite(founder, {&founder}, InvitationKind::reusable), Contains("is closed"));
  open_pool(*founder.pool, kStart);
  const Invite reusable = invite(founder, {&founder}, InvitationKind::reusable);
  Person& stranger = enter(founder, reusable, "stranger");
  enter(founder, reusable, "another");
  const RecordKey unaware = mark(first, "other words");
  // Nor through one who knew nothing of it until now.
  meet(stranger, second);
  mingle();
  CHECK_FALSE(replica(stranger).has(key));
  CHECK_FALSE(replica(founder).has(unaware));
  CHECK_FALSE(replica(founder).bytes(key));
  CHECK(second.order("link order").front() == result(7));
  CHECK(agree(stranger, first));
  CHECK(stranger.pool->may_share());
  CHECK_THROWS_WITH(mark(first), Contains("pool agree"));

  first.pool->agree(kStart);
  mingle();
  CHECK(replica(stranger).has(key));
  CHECK(replica(stranger).has(unaware));
}

TEST_CASE_METHOD(Office, "any door of an invitation admits, until it is revoked or its inviter has gone") {
  mingle();
  const Invite used = invite(first, {&founder, &second});
  const Invite revoked = invite(first, {&founder});
  const Invite orphaned = invite(first, {&founder});
  mingle();
  CHECK_THROWS_WITH(enter(first, used, "late"), Contains("has expired"));
  Person& newcomer = enter(second, used, "newcomer");
  CHECK(newcomer.pool->roster().members().at(newcomer.pool->me().inviter.value_or(0)).name == "first");
  // A door that has not heard yet lets another in, and that shows.
  Person& twin = enter(founder, used, "twin");
  mingle();
  CHECK(seen(first, twin).shares_invitation);

  const auto issued = [&](const Person& viewer) {
    return *std::ranges::find(viewer.pool->roster().invitations(), SigningKey(revoked.seed).public_key(),
                              [](const IssuedInvitation& one) { return one.invitation.key; });
  };
  CHECK_THROWS_WITH(revoke(*second.pool, issued(second), kStart), Contains("only an administrator"));
  Person& revoker = GENERATE(false, true) ? first : founder;
  revoke(*revoker.pool, issued(revoker), kStart);
  mingle();
  CHECK_THROWS_WITH(enter(founder, revoked, "late"), Contains("revoked"));
  expel(founder, first);
  CHECK_THROWS_WITH(enter(founder, orphaned, "late"), Contains("revoked"));
}

TEST_CASE_METHOD(Office, "a member cannot use their own invitation again, with themselves for a door") {
  const Invite invitation = invite(founder, {&founder});
  Person& forger = enter(founder, invitation, "forger");
  const SigningKey sybil(draw<32>(forger.profile.random()));
  std::vector records{forger.pool->seal(
      forger.pool->device(),
      prove_admission(invitation.pool, SigningKey(invitation.seed), invitation.inviter, sybil), kStart)};
  CHECK(replica(founder).add(records).records == 0);
}

TEST_CASE_METHOD(Office, "a second device is the same member, until it is unlinked") {
  Person& tablet = add(first, "first", InvitationKind::device);
  const RecordKey from_tablet = mark(tablet);
  const RecordKey from_first = mark(first, "other words", 3);
  meet(tablet, first);
  mingle();
  CHECK(founder.pool->roster().size() == 3);
  CHECK(seen(founder, tablet).devices.size() == 2);
  CHECK(first.rank("link order").front().reasons.at(0) == "Served you on another device for “link order”");
  CHECK_THROWS_WITH(invite(tablet, {&founder}, InvitationKind::device),
                    Contains("only the device with which"));
  tablet.pool->retract({from_first}, kStart);
  mingle();
  CHECK_FALSE(replica(first).has(from_first));

  GENERATE(false, true) ? first.pool->unlink(tablet.pool->device().public_key(), kStart)
                        : tablet.pool->leave(false, kStart);
  mingle();
  CHECK(tablet.pool->membership() == Membership::left);
  CHECK(first.pool->me().devices.size() == 1);
  CHECK(replica(second).has(from_tablet));
}

TEST_CASE_METHOD(Office,
                 "an unlinked device, which no retraction would reach, keeps no other device's marks") {
  Person& tablet = add(first, "first", InvitationKind::device);
  const RecordKey from_tablet = mark(tablet);
  const RecordKey from_first = mark(first);
  meet(tablet, first);
  REQUIRE(replica(tablet).has(from_first));
  first.pool->unlink(tablet.pool->device().public_key(), kStart);
  meet(tablet, first);
  CHECK_FALSE(replica(tablet).has(from_first));
  CHECK(replica(tablet).has(from_tablet));
}

TEST_CASE_METHOD(Office, "nobody can certify a device that agreed to be another member's") {
  const SigningKey stranger(Seed{7});
  const PoolKey& pool = replica(first).pool();
  const auto opens = [&](Content content) {
    return open_record(pool, first.pool->seal(first.pool->member_key(), std::move(content), kStart).bytes)
        .has_value();
  };
  CHECK(opens(prove_device(pool, first.pool->member(), stranger)));
  CHECK_FALSE(opens(prove_device(pool, second.pool->member(), stranger)));
}

TEST_CASE_METHOD(Office, "a muted member or site moves nothing, and is still relayed") {
  const RecordKey key = mark(first);
  meet(first, founder);
  REQUIRE(founder.order("link order").front() == result(7));
  const bool by_site = GENERATE(false, true);
  const auto set = [&](bool muted) {
    by_site ? set_muted(founder.profile.db(), "example", muted)
            : set_muted(founder.profile.db(), founder.pool->id(), first.pool->member(), muted);
    founder.profile.follow_mutes();
  };
  set(true);
  mark(first, "other words", 5);
  mingle();
  CHECK(founder.order("link order") == results());
  CHECK(founder.order("other words") == results());
  CHECK(replica(second).has(key));
  set(false);
  CHECK(founder.order("link order").front() == result(7));
  CHECK(founder.order("other words").front() == result(5));
}

TEST_CASE_METHOD(Office, "a lost device can neither administer nor, once unlinked, erase the other's marks") {
  Person& laptop = add(founder, "founder", InvitationKind::device);
  const RecordKey key = mark(founder);
  mingle();
  CHECK_THROWS_WITH(expel(laptop, first), Contains("only from the device with which you joined"));
  std::vector removal{laptop.pool->seal(laptop.pool->device(), Removal{first.pool->member()}, kStart)};
  CHECK(replica(second).add(removal).records == 0);
  founder.pool->unlink(laptop.pool->device().public_key(), kStart);
  laptop.pool->retract({key}, kStart);
  meet(laptop, founder);
  CHECK(replica(founder).has(key));
}

TEST_CASE_METHOD(Office, "an inviter cannot undo an admission, and a door cannot multiply one") {
  mingle();
  const Invite invitation = invite(first, {&second});
  mingle();
  Person& guest = enter(second, invitation, "guest");
  mingle();
  std::vector records{first.pool->seal(first.pool->device(),
                                       Invitation{SigningKey(invitation.seed).public_key()}, Instant())};
  const Admission admission = apply_with(*guest.pool, invitation, kStart).admission;
  for (int copy = 0; copy < 20; ++copy)
    records.push_back(second.pool->seal(second.pool->device(), admission, kStart));
  replica(founder).add(records);
  CHECK(seen(founder, guest).membership == Membership::member);
  CHECK(seen(founder, first).admissions.size() == 1);
}

TEST_CASE_METHOD(Office, "a dismissal removes nobody, and a junior cannot overrule it") {
  Person& deputy = add(first, "deputy");
  meet(first, founder);
  promote(founder, second);
  founder.now += 24h;
  promote(founder, deputy);
  mingle();
  expel(deputy, first, true, true);
  meet(deputy, founder);
  dismiss(*founder.pool, seen(founder, deputy), founder.now);
  mingle();
  CHECK(deputy.pool->membership() == Membership::member);
  CHECK_THROWS_WITH(promote(second, deputy), Contains("dismissed by your senior"));
}

TEST_CASE_METHOD(Office, "a removed member cannot fill the shelf of retractions with anything else") {
  mingle();
  expel(founder, first, false, true);
  first.pool->retract({RecordKey{2}}, kStart);
  meet(first, founder);
  CHECK(replica(founder).tree().keys(shelf_prefix(Shelf::retractions)).empty());
}

TEST_CASE_METHOD(Office, "one who has joined again passes on their former self's retractions") {
  const RecordKey key = mark(first);
  Pool& former = *first.pool;
  meet(first, founder);
  former.leave(false, kStart);
  meet(first, founder);
  first.join(founder, "first");
  first.profile.retract(former, {key}, kStart);
  CHECK_FALSE(former.needs_network());
  meet(first, founder);
  CHECK_FALSE(replica(founder).has(key));
}

TEST_CASE_METHOD(Office, "a member who is wrongly taken for a former one brings the proof") {
  promote(founder, first);
  mingle();
  std::vector lost{founder.pool->seal(founder.pool->member_key(), Removal{first.pool->member()}, kStart)};
  replica(second).add(lost);
  expel(first, second);
  meet(first, founder);
  CHECK_THROWS_WITH(meet(second, founder), Contains("takes this member for a former one"));
  CHECK(seen(founder, second).membership == Membership::member);
}
