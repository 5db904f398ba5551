// Streams, events and copies, through the runtime.
#include <random>

#include "tests/support/test_machine.h"
#include "workloads/common/host_buffer.h"

namespace weft::test {
namespace {

/// Two GPUs with two queues each.
struct QueueRig {
  explicit QueueRig(Strings settings = {}, BackendKind backend = BackendKind::Sim)
      : machine((settings.emplace_back("gpus=2"), settings), backend) {
    for (const unsigned gpu : {0U, 0U, 1U, 1U}) {
      queues.push_back(runtime.create_stream(GpuId{gpu}));
    }
  }

  void work(unsigned queue, Time duration) {
    runtime.launch_with(queues[queue], runtime.load_kernel(GpuId{queue / 2}, "micro", "micro_wait"),
                        {}, Clock{runtime.device({}).clock}.cycle_at(duration).count());
  }
  Address host(Bytes size) { return Address::of(runtime.allocate_pinned(size).data()); }
  Address device(unsigned gpu, Bytes size) { return runtime.allocate(GpuId{gpu}, size); }
  Activity finish() {
    for (const StreamId queue : queues) {
      runtime.synchronize(queue);
    }
    return machine.activity();
  }
  Time copy_time(Address to, Address from, Bytes size) {
    runtime.copy(queues[0], to, from, size);
    return finish().copies.back().when->length();
  }

  TestMachine machine;
  Driver& runtime = machine.runtime();
  std::vector<StreamId> queues;
};

TEST(Queues, OneQueueIsInOrderAndTwoOverlap) {
  QueueRig rig;
  rig.work(0, 50_us);
  rig.work(1, 50_us);
  rig.work(0, 1_us);
  const auto kernels = rig.finish().kernels;
  EXPECT_LT(kernels[1].when->end, kernels[0].when->end + 10_us);
  EXPECT_EQ(kernels[2].when->start, kernels[0].when->end);
}

TEST(Queues, AWaitHoldsAQueueForTheRecordingBeforeIt) {
  for (const auto& [waiter, latency] : {std::pair{1U, 2_us}, {2U, 5_us}}) {
    QueueRig rig(
        {"queues.event_latency=1us", "queues.wait_latency=2us", "queues.peer_wait_latency=5us"});
    const EventId event = rig.runtime.create_event({});
    rig.work(0, 50_us);
    rig.runtime.record(rig.queues[0], event);
    rig.runtime.wait(rig.queues[waiter], event);
    rig.work(waiter, 1_us);
    rig.work(0, 50_us);
    rig.runtime.record(rig.queues[0], event);  // A later recording changes nothing.
    const auto kernels = rig.finish().kernels;
    EXPECT_EQ(kernels[2].queue, waiter);
    EXPECT_EQ(kernels[2].when->start, kernels[0].when->end + 1_us + latency);
  }
}

TEST(Queues, AnUntimedEventIsFreeButAnotherQueueWaitsForACopysHandover) {
  QueueRig rig({"queues.wait_latency=2us", "queues.copy_handover=7us"});
  const auto follow = [&](unsigned from, unsigned to) {
    rig.runtime.submit(rig.queues[to], WaitCommand{rig.runtime.submit(
                                           rig.queues[from], RecordCommand{.is_timed = false})});
  };
  rig.work(0, 100_us);
  follow(0, 1);
  rig.runtime.copy(rig.queues[1], rig.device(0, 4_KiB), rig.host(4_KiB), 4_KiB);
  follow(1, 0);
  rig.work(0, 1_us);
  const Activity activity = rig.finish();
  EXPECT_THAT(activity.copies.at(0).when->start - activity.kernels.at(0).when->end,
              AllOf(testing::Ge(2_us), testing::Lt(2001_ns)));
  EXPECT_EQ(activity.kernels.at(1).when->start, activity.copies.at(0).when->end + 7_us);
}

TEST(Queues, ATimedEventWaitsBehindADownload) {
  const auto span_beside = [](Bytes download) {
    QueueRig rig({"pcie.rate=1GB/s"});
    const std::array events{rig.runtime.create_event({}), rig.runtime.create_event({})};
    rig.runtime.copy(rig.queues[0], rig.host(download), rig.device(0, download), download);
    rig.work(1, 20_us);
    rig.runtime.record(rig.queues[1], events[0]);
    rig.runtime.record(rig.queues[1], events[1]);
    rig.finish();
    return rig.runtime.elapsed(events[0], events[1]);
  };
  EXPECT_EQ(span_beside(32_B), 1248_ns);
  // The engine keeps 64 KiB on their way.
  EXPECT_NEAR(span_beside(1_MiB) / (64_KiB / 1_GBps), 152.0 / 128, 0.1);
}

TEST(Queues, AThirdStreamSlowsTwoOthersEvenWhileItOnlyWaits) {
  const auto gap_between_kernels = [](bool has_third) {
    QueueRig rig;
    rig.work(0, 100_us);
    const QueuePosition second =
        rig.runtime.submit(rig.queues[1], WaitCommand{rig.runtime.end_of(rig.queues[0])});
    rig.work(1, 1_us);
    rig.runtime.submit(rig.queues[0], WaitCommand{{second.queue, second.commands + 1}});
    rig.work(0, 1_us);
    if (has_third) {
      const StreamId third = rig.runtime.create_stream({});
      rig.runtime.submit(third, WaitCommand{rig.runtime.end_of(rig.queues[0])});
      rig.runtime.submit(third, RecordCommand{});
    }
    const auto kernels = rig.finish().kernels;
    return kernels.at(2).when->start - kernels.at(1).when->end;
  };
  EXPECT_EQ(gap_between_kernels(false), 421_ns);
  EXPECT_EQ(gap_between_kernels(true), 421_ns + 500_ns + 700_ns);
}

TEST(Queues, TheHostPaysForEachCall) {
  QueueRig rig({"host.launch_call=7us", "host.other_call=1us"});
  rig.runtime.begin_run();
  rig.work(0, 50_us);
  EXPECT_EQ(rig.machine.activity().duration, 8_us);
  EXPECT_EQ(rig.finish().host_busy, 12_us);
}

TEST(Copies, HalvingALinksRateDoublesABulkCopy) {
  const auto time = [](const std::string& link, const std::string& rate) {
    QueueRig rig({"peer_access=nvlink", link + ".rate=" + rate});
    return rig.copy_time(rig.device(1, 2_MiB),
                         link == "pcie" ? rig.host(2_MiB) : rig.device(0, 2_MiB), 2_MiB);
  };
  EXPECT_NEAR(time("pcie", "4GB/s") / time("pcie", "8GB/s"), 2, 0.03);
  EXPECT_NEAR(time("nvlink", "4GB/s") / time("nvlink", "8GB/s"), 2, 0.03);
  EXPECT_NEAR(time("pcie", "8GB/s") / (2_MiB / 8_GBps), 152.0 / 128, 0.02);
}

TEST(Copies, OppositeDirectionsOverlapAndOneDirectionIsShared) {
  QueueRig rig;
  const Time alone = rig.copy_time(rig.device(0, 2_MiB), rig.host(2_MiB), 2_MiB);
  const auto pair_time = [&](bool second_goes_up) {
    const std::array sides{rig.device(0, 2_MiB), rig.host(2_MiB)};
    const std::array others{rig.device(0, 2_MiB), rig.host(2_MiB)};
    rig.runtime.begin_run();
    rig.runtime.copy(rig.queues[0], sides[0], sides[1], 2_MiB);
    rig.runtime.copy(rig.queues[1], others[second_goes_up ? 0 : 1], others[second_goes_up ? 1 : 0],
                     2_MiB);
    return *rig.finish().duration;
  };
  EXPECT_LT(pair_time(false) / alone, 1.25);
  EXPECT_GT(pair_time(true) / alone, 1.95);
}

TEST(Copies, APeerCopyTakesTheRouteThatTheSystemHas) {
  const auto links_used = [](const std::string& access) {
    QueueRig rig({"peer_access=" + access});
    rig.copy_time(rig.device(1, 64_KiB), rig.device(0, 64_KiB), 64_KiB);
    const Activity activity = rig.finish();
    std::string used;
    for (const LinkRecord& link : activity.links) {
      used += link.payload == 64_KiB ? link.from + ">" + link.to + " " : "";
    }
    return used + std::to_string(activity.counters.at("host.fabric.received_bytes"));
  };
  EXPECT_EQ(links_used("none"), "gpu0>host host>gpu1 65536");
  EXPECT_EQ(links_used("pcie"), "gpu0>host host>gpu1 0");
  EXPECT_EQ(links_used("nvlink"), "gpu0>nvswitch nvswitch>gpu1 0");
}

TEST(Copies, StagedPiecesOverlap) {
  QueueRig rig({"queues.staging.piece=256KiB"});
  const Time one_leg = rig.copy_time(rig.device(0, 4_MiB), rig.host(4_MiB), 4_MiB);
  EXPECT_LT(rig.copy_time(rig.device(1, 4_MiB), rig.device(0, 4_MiB), 4_MiB) / one_leg, 1.6);
}

TEST(Copies, PageableMemoryIsSlowerAndHoldsUpTheHost) {
  QueueRig rig({"host.pageable_up=2GB/s"});
  const std::vector<std::byte> pageable((2_MiB).count());
  const Address device = rig.device(0, 2_MiB);
  rig.runtime.begin_run();
  rig.runtime.copy(rig.queues[0], device, Address::of(pageable.data()), 2_MiB);
  EXPECT_GT(rig.machine.activity().duration, 2_MiB / 2_GBps);
}

void expect_round_trip(QueueRig& rig, std::mt19937& random) {
  const Bytes size{1 + random() % 100'000};
  const auto somewhere_on = [&](unsigned gpu) {
    return rig.device(gpu, size + 200_B) + Bytes{random() % 200};
  };
  std::array<HostBuffer, 2> buffers;
  for (HostBuffer& buffer : buffers) {
    buffer.allocate(rig.runtime, static_cast<HostMemoryKind>(random() % 2), size);
  }
  fill_seeded(buffers[0].bytes(), random());
  const std::array stops{buffers[0].at({}), somewhere_on(0), somewhere_on(0), somewhere_on(1),
                         buffers[1].at({})};
  for (std::size_t i = 1; i < stops.size(); ++i) {
    rig.runtime.copy(rig.queues[0], stops[i], stops[i - 1], size);
  }
  rig.finish();
  EXPECT_TRUE(
      std::equal(buffers[0].bytes().begin(), buffers[0].bytes().end(), buffers[1].bytes().begin()));
}

TEST(Copies, AnySizeAndAlignmentArrivesAndEveryByteSentIsReceived) {
  std::mt19937 random(6);
  for (const std::string access : {"none", "pcie", "nvlink"}) {
    QueueRig rig({"peer_access=" + access, "queues.staging.piece=12KiB", "gpu.copy.burst=1000"});
    for (int i = 0; i < 6; ++i) {
      expect_round_trip(rig, random);
    }
    std::map<bool, std::uint64_t> bytes;
    for (const auto& [name, value] : rig.finish().counters) {
      bytes[name.ends_with("sent_bytes")] += name.find(".fabric.") != std::string::npos ? value : 0;
    }
    EXPECT_GT(bytes[true], 0U);
    EXPECT_EQ(bytes[true], bytes[false]);
  }
  QueueRig functional({}, BackendKind::Functional);
  expect_round_trip(functional, random);
}

}  // namespace
}  // namespace weft::test
