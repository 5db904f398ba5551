#include "models/interconnect/link.h"

#include "models/interconnect/switch.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

/// Sends payloads of 1000 bytes, answers requests at once, and notes when anything arrives.
class Endpoint final : public Component {
 public:
  explicit Endpoint(const ModuleName& name)
      : Component(name), port("port", [this](Payload& payload, Leg leg, Time delay) {
          agenda_.after(delay, {}, [this, &payload, leg] {
            (leg == Leg::Request ? requests : responses).push_back(now().count() / 1000);
            if (leg == Leg::Request) {
              port.answer(payload);
            }
          });
        }) {}

  void send(tlm::tlm_command command, Address address = {}) {
    Payload& payload = payloads_.emplace_back();
    payload.set_command(command);
    payload.set_address(address.value());
    payload.set_data_length(1000);
    agenda_.after({}, {}, [this, &payload] { port.send(payload, Leg::Request); });
  }

  FabricPort port;
  std::vector<std::int64_t> requests;  ///< In nanoseconds.
  std::vector<std::int64_t> responses;

 private:
  Agenda agenda_;
  std::deque<Payload> payloads_;
};

/// A byte a nanosecond, so 1000 bytes in four packets take 1040 ns, and 500 ns more to arrive.
class Links : public testing::Test {
 protected:
  Links() {
    link.ends[0].connect(left.port);
    link.ends[1].connect(right.port);
  }

  Simulation simulation;
  Link link{"link", {1_GBps, 500_ns, 256_B, 10_B}, {"left", "right"}};
  Endpoint left{"left"};
  Endpoint right{"right"};
};

TEST_F(Links, WritesQueueWithTheirPacketOverhead) {
  left.send(tlm::TLM_WRITE_COMMAND);
  left.send(tlm::TLM_WRITE_COMMAND);
  simulation.run_for(1_ms);
  EXPECT_THAT(right.requests, ElementsAre(1540, 2580));
  EXPECT_EQ(link.records()[0].payload, 2000_B);
  EXPECT_EQ(link.records()[0].wire, 2080_B);
  EXPECT_EQ(link.records()[1].wire, 0_B);
}

TEST_F(Links, TheTwoDirectionsAreIndependent) {
  left.send(tlm::TLM_WRITE_COMMAND);
  right.send(tlm::TLM_WRITE_COMMAND);
  simulation.run_for(1_ms);
  EXPECT_THAT(left.requests, ElementsAre(1540));
  EXPECT_THAT(right.requests, ElementsAre(1540));
}

TEST_F(Links, AReadsDataContendsWithWritesTheOtherWay) {
  left.send(tlm::TLM_READ_COMMAND);
  right.send(tlm::TLM_WRITE_COMMAND);
  simulation.run_for(1_ms);
  EXPECT_THAT(right.requests, ElementsAre(510));
  EXPECT_THAT(left.responses, ElementsAre(2580));
}

TEST(Switch, RoutesByOwnerAndAnswersTheSender) {
  Simulation simulation;
  Switch hub("hub", 3, 7_ns,
             [](Address address) { return index_of(allocated_on(address).value_or(GpuId{2})); });
  std::deque<Endpoint> ends;
  for (FabricPort& port : hub.ports) {
    ends.emplace_back(numbered("end", ends.size()).c_str()).port.connect(port);
  }
  ends[0].send(tlm::TLM_READ_COMMAND, window_of(GpuId{1}));
  ends[1].send(tlm::TLM_READ_COMMAND, Address{0x1000});
  simulation.run_for(1_ms);
  EXPECT_THAT(ends[1].requests, ElementsAre(7));
  EXPECT_THAT(ends[2].requests, ElementsAre(7));
  EXPECT_THAT(ends[0].responses, ElementsAre(14));
  EXPECT_TRUE(ends[0].requests.empty() && ends[2].responses.empty());
}

}  // namespace
}  // namespace weft::test
