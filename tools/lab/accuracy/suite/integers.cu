// Ciphers, hashes and wide integers. A size is a number of blocks.
#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

using Wide = std::uint64_t;

__device__ Word rotate(Word x, unsigned left) { return __funnelshift_l(x, x, left); }

/// SHA-256's compression, with round constants of our own.
__global__ void sha256(const Word* messages, Word* digests) {
  Word w[16];
  Word s[8];
  for (unsigned i = 0; i < 16; ++i) {
    w[i] = messages[i * thread_count() + thread_number()];
    s[i % 8] = i;
  }
#pragma unroll
  for (unsigned t = 0; t < 64; ++t) {
    if (const Word x = w[(t + 1) % 16], y = w[(t + 14) % 16]; t >= 16) {
      w[t % 16] += (rotate(x, 25) ^ rotate(x, 14) ^ x >> 3) + w[(t + 9) % 16] +
                   (rotate(y, 15) ^ rotate(y, 13) ^ y >> 10);
    }
    const auto at = [&](unsigned i) -> Word& { return s[(64 + i - t) % 8]; };
    const Word first = at(7) + (rotate(at(4), 26) ^ rotate(at(4), 21) ^ rotate(at(4), 7)) +
                       ((at(4) & at(5)) ^ (~at(4) & at(6))) + scramble(t) + w[t % 16];
    at(3) += first;
    at(7) = first + (rotate(at(0), 30) ^ rotate(at(0), 19) ^ rotate(at(0), 10)) +
            ((at(0) & at(1)) ^ (at(0) & at(2)) ^ (at(1) & at(2)));
  }
  for (unsigned i = 0; i < 8; ++i) {
    digests[i * thread_count() + thread_number()] = s[i];
  }
}

__device__ void quarter_round(Word& a, Word& b, Word& c, Word& d) {
  d = rotate(d ^ (a += b), 16);
  b = rotate(b ^ (c += d), 12);
  d = rotate(d ^ (a += b), 8);
  b = rotate(b ^ (c += d), 7);
}

__global__ void chacha(const uint4* plain, uint4* cipher) {
  Word x[16];
  for (unsigned i = 0; i < 16; ++i) {
    x[i] = i == 12 ? thread_number() : scramble(i);
  }
#pragma unroll 1
  for (unsigned round = 0; round < 10; ++round) {
    for (unsigned i = 0; i < 4; ++i) {
      quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
    }
    for (unsigned i = 0; i < 4; ++i) {
      quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
  }
  for (unsigned i = 0; i < 4; ++i) {
    const uint4 text = plain[thread_number() * 4 + i];
    cipher[thread_number() * 4 + i] = {text.x ^ x[4 * i], text.y ^ x[4 * i + 1],
                                       text.z ^ x[4 * i + 2], text.w ^ x[4 * i + 3]};
  }
}

/// Keccak's steps, with rotations of our own, all 24 rounds unrolled.
__global__ void keccak(Wide* out) {
  Wide a[25];
  for (unsigned i = 0; i < 25; ++i) {
    a[i] = Wide{thread_number()} * (2 * i + 1);
  }
#pragma unroll
  for (unsigned round = 0; round < 24; ++round) {
    Wide column[5];
    Wide b[25];
    for (unsigned x = 0; x < 5; ++x) {
      column[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    }
#pragma unroll
    for (unsigned i = 0; i < 25; ++i) {
      const Wide next = column[(i + 1) % 5];
      const Wide lane = a[i] ^ column[(i + 4) % 5] ^ (next << 1 | next >> 63);
      const unsigned by = i * 5 % 62 + 1;
      b[i / 5 + 5 * ((2 * (i % 5) + 3 * (i / 5)) % 5)] = lane << by | lane >> (64 - by);
    }
#pragma unroll
    for (unsigned i = 0; i < 25; ++i) {
      a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
    }
    a[0] ^= scramble(round);
  }
  out[thread_number()] = a[0] ^ a[1] ^ a[7];
}

/// Squares a number of 256 bits again and again, and folds the halves.
__global__ void square256(const Word* in, Word* out) {
  Word x[8];
  for (unsigned i = 0; i < 8; ++i) {
    x[i] = in[thread_number() * 8 + i];
  }
#pragma unroll 1
  for (unsigned round = 0; round < 12; ++round) {
    Word product[16] = {};
    for (unsigned i = 0; i < 8; ++i) {
      Wide carry = 0;
      for (unsigned j = 0; j < 8; ++j) {
        carry += Wide{x[i]} * x[j] + product[i + j];
        product[i + j] = static_cast<Word>(carry);
        carry >>= 32;
      }
      product[i + 8] = static_cast<Word>(carry);
    }
    for (unsigned i = 0; i < 8; ++i) {
      x[i] = product[i] ^ product[i + 8];
    }
  }
  for (unsigned i = 0; i < 8; ++i) {
    out[thread_number() * 8 + i] = x[i];
  }
}

__global__ void power_modulo(const Word* bases, Word* out, Wide modulus) {
  Wide base = bases[thread_number()];
  Wide result = 1;
  for (Word exponent = scramble(thread_number()) >> 20; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) {
      result = result * base % modulus;
    }
    base = base * base % modulus;
  }
  out[thread_number()] = static_cast<Word>(result);
}

__global__ void crc(const Word* table, const Word* text, Word* out) {
  Word state = ~0U;
  for (unsigned i = 0; i < 32; ++i) {
    state ^= text[i * thread_count() + thread_number()];
    for (unsigned byte = 0; byte < 4; ++byte) {
      state = table[state & 0xff] ^ state >> 8;
    }
  }
  out[thread_number()] = state;
}

/// 64 KiB of code without a loop.
__global__ void unrolled_mixer(Word* out) {
  Word a = thread_number();
  Word b = 1;
#pragma unroll
  for (unsigned i = 0; i < 1024; ++i) {
    a = rotate(a, i % 31 + 1) ^ b;
    b = b * scramble(i) + a;
    a += i;
  }
  out[thread_number()] = a ^ b;
}

__global__ void collatz(Word* steps) {
  Word count = 0;
  for (Wide n = thread_number() + 1; n != 1; ++count) {
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  }
  steps[thread_number()] = count;
}

/// RC4's key schedule and stream, with the state in local memory.
__global__ void rc4(Word* out) {
  unsigned char state[256];
  for (unsigned i = 0; i < 256; ++i) {
    state[i] = i;
  }
  Word j = thread_number();
  Word sum = 0;
  for (unsigned i = 0; i < 256; ++i) {  // NOLINT(modernize-loop-convert): the cipher's own index.
    const unsigned char first = state[i];
    j = scramble(j + first);
    state[i] = state[j % 256];
    state[j % 256] = first;
    sum = sum * 31 + state[(first + state[i]) % 256];
  }
  out[thread_number()] = sum;
}

__global__ void insertion_sort(Word* medians) {
  Word sorted[24];
#pragma unroll 1
  for (int i = 0; i < 24; ++i) {
    const Word value = scramble(thread_number() * 24 + i);
    int place = i;
    for (; place > 0 && sorted[place - 1] > value; --place) {
      sorted[place] = sorted[place - 1];
    }
    sorted[place] = value;
  }
  medians[thread_number()] = sorted[12];
}

/// `launch` gets the blocks, `words` random words for each thread, and as many for its results.
template <class Launch>
void add_kernel(const char* name, const std::vector<unsigned>& sizes, unsigned words,
                Launch launch) {
  add_cases(name, sizes, [=](Bench& bench, unsigned blocks) {
    const Word* in = bench.random_words(std::size_t{blocks} * 256 * words);
    Word* out = bench.device<Word>(std::size_t{blocks} * 256 * words);
    bench.time([=] { launch(blocks, in, out); });
    bench.check(out, blocks * 256);
  });
}

void add_all() {
  add_kernel("learn/sha256", {16, 396}, 16,
             [](unsigned n, auto* in, auto* out) { sha256<<<n, 256>>>(in, out); });
  add_kernel("report/chacha", {24, 528}, 16, [](unsigned n, auto* in, auto* out) {
    chacha<<<n, 256>>>(reinterpret_cast<const uint4*>(in), reinterpret_cast<uint4*>(out));
  });
  add_kernel("report/keccak", {4, 132}, 2, [](unsigned n, auto*, auto* out) {
    keccak<<<n, 256>>>(reinterpret_cast<Wide*>(out));
  });
  add_kernel("learn/square256", {12, 264}, 8,
             [](unsigned n, auto* in, auto* out) { square256<<<n, 256>>>(in, out); });
  add_kernel("report/power-modulo", {8, 264}, 1, [](unsigned n, auto* in, auto* out) {
    power_modulo<<<n, 256>>>(in, out, 4'294'967'291);
  });
  add_kernel("report/crc", {20, 400}, 32,
             [](unsigned n, auto* in, auto* out) { crc<<<n, 256>>>(in, in, out); });
  add_kernel("learn/unrolled-mixer", {2, 132}, 1,
             [](unsigned n, auto*, auto* out) { unrolled_mixer<<<n, 256>>>(out); });
  add_kernel("learn/collatz", {10, 150}, 1,
             [](unsigned n, auto*, auto* out) { collatz<<<n, 256>>>(out); });
  add_kernel("report/rc4", {4, 32}, 1, [](unsigned n, auto*, auto* out) { rc4<<<n, 256>>>(out); });
  add_kernel("learn/insertion-sort", {6, 132}, 1,
             [](unsigned n, auto*, auto* out) { insertion_sort<<<n, 256>>>(out); });
}

const bool added = (add_all(), true);

}  // namespace
}  // namespace weft::accuracy
