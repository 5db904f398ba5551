{
  "system": {
    "gpus": 1,
    "peer_access": "none",
    "gpu": {
      "name": "RTX 4060 Ti",
      "architecture": "sm_89",
      "sms": 34,
      "clock": "2805 MHz",
      "run_ahead": "1000 cycles",
      "dispatch": {
        "launch_latency": "830 ns",
        "latency": "140 cycles",
        "block_interval": 1.19,
        "policy": "round-robin"
      },
      "sm": {
        "blocks": 24,
        "warps": 48,
        "registers": 65536,
        "shared": "100 KiB",
        "shared_reserved": "1 KiB",
        "alu_interval": "2 cycles",
        "multiply_interval": "2 cycles",
        "multiply_wide_interval": "4 cycles",
        "uniform_interval": "2 cycles",
        "single_interval": "1 cycles",
        "double_interval": "64 cycles",
        "function_interval": "8 cycles",
        "exchange_interval": "4 cycles",
        "reduce_interval": "8 cycles",
        "special_interval": "8 cycles",
        "start_interval": "2 cycles",
        "barrier_interval": "2 cycles",
        "operand_window": "3 cycles",
        "double_latency": "64 cycles",
        "function_latency": "17 cycles",
        "exchange_latency": "27 cycles",
        "reduce_latency": "38 cycles",
        "multiply_high_latency": "3 cycles",
        "branch_latency": "10 cycles",
        "converge_latency": "8 cycles",
        "return_latency": "28 cycles",
        "barrier_latency": "11 cycles",
        "special_latency": "25 cycles",
        "constant_latency": "28 cycles",
        "scheduler": "oldest-block-first",
        "constants": {
          "interval": "2 cycles",
          "size": "2 KiB",
          "miss_latency": "70 cycles",
          "cold_latency": "210 cycles"
        },
        "code": {
          "size": "128 KiB",
          "miss_interval": "46 cycles"
        },
        "lsu": {
          "interval": "2 cycles",
          "global_interval": "2 cycles",
          "pass_latency": "2 cycles",
          "queue": 1,
          "operand_latency": "10 cycles",
          "shared_latency": "24 cycles",
          "fence_latency": "418 cycles",
          "system_fence_latency": "1018 cycles"
        }
      },
      "l1": {
        "size": "128 KiB",
        "ways": 8,
        "latency": "34 cycles",
        "tag_banks": 4,
        "requests": 512,
        "merge_window": "32 cycles",
        "merge_lines": 28,
        "backlog": "64 cycles",
        "mapping": "hashed",
        "replacement": "lru"
      },
      "crossbar": {
        "latency": "100 cycles",
        "read_width": 32.0,
        "write_width": 32.0
      },
      "l2": {
        "size": "32 MiB",
        "slices": 16,
        "ways": 16,
        "latency": "27 cycles",
        "width": 32.0,
        "write_width": 32.0,
        "interleave": "512 B",
        "partitions": 1,
        "far_latency": "0 cycles",
        "far_width": 32.0,
        "sector_latency": "2 cycles",
        "dram_accesses": 256,
        "atomic_interval": 3.45,
        "uploads_write_through": true,
        "remote_size": "0 B",
        "mapping": "hashed",
        "replacement": "lru"
      },
      "dram": {
        "size": "16 GiB",
        "channels": 8,
        "bandwidth": "274.5 GB/s",
        "latency": "142 ns",
        "queue": 64,
        "banks": 16,
        "row_size": "2 KiB",
        "row_switch": "30 ns",
        "row_cycle": "45 ns",
        "row_interval": "0 ps",
        "burst": "32 B",
        "interleave": "128 B",
        "turnaround": "0 ps",
        "refresh_interval": "1.9 us",
        "refresh_time": "0 ps",
        "mapping": "hashed",
        "scheduler": "fr-fcfs",
        "fr-fcfs": {
          "patience": 64
        }
      },
      "memory_pins": {
        "bus_width": 128,
        "clock": "9001 MHz"
      },
      "copy": {
        "engines": 2,
        "latency": "1511 ns",
        "burst": "4 KiB",
        "window": "64 KiB",
        "peer_window": "1 MiB"
      }
    },
    "per_gpu": null,
    "host": {
      "launch_call": "3666 ns",
      "copy_call": "1794 ns",
      "event_call": "621 ns",
      "other_call": "1449 ns",
      "submit_latency": "2 us",
      "wake_latency": "1.9 us",
      "pageable_up": "6.21 GB/s",
      "pageable_down": "9.98 GB/s",
      "inline_copy": "64 KiB",
      "memory": {
        "bandwidth": "62 GB/s",
        "latency": "100 ns"
      }
    },
    "queues": {
      "event_latency": "1248 ns",
      "wait_latency": "421 ns",
      "peer_wait_latency": "3 us",
      "copy_handover": "5.2 us",
      "callback_latency": "23 us",
      "staging": {
        "piece": "1 MiB",
        "buffers": 2,
        "handover": "6 us"
      },
      "managed": {
        "fault_latency": "130 us",
        "host_fault_latency": "80 us"
      }
    },
    "pcie": {
      "rate": "15754 MB/s",
      "latency": "490 ns",
      "payload": "128 B",
      "overhead": "24 B"
    },
    "nvlink": {
      "rate": "450 GB/s",
      "latency": "150 ns",
      "payload": "256 B",
      "overhead": "48 B"
    },
    "topology": {
      "nvlink": "switch",
      "pcie_switches": 0,
      "switch_latency": "0 ps",
      "routing": "fewest-hops",
      "switches": null,
      "links": null
    },
    "wait_unit": {
      "entries": 32,
      "latency": "10 ns"
    }
  },
  "workload": {
    "name": "field",
    "op": "mul",
    "chain": 1,
    "field": "fr",
    "elements": 1,
    "seed": 1,
    "input_a": null,
    "input_b": null,
    "input_c": null,
    "output": null,
    "output_format": "decimal",
    "layout": "aos",
    "access": "words",
    "tiles": false,
    "arithmetic": "ptx",
    "fusion": "fused",
    "block_rule": "fixed",
    "block": 256,
    "transfer": "bulk",
    "host_memory": "pinned",
    "host_cost": "0 ps",
    "streams": 1,
    "batch": 0
  }
}
