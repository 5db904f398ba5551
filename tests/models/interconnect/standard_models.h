// An initiator and a target that know nothing of weftsim, and check what the base protocol promises
// them (IEEE 1666-2011, 15.2).
#pragma once

#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>

#include "tests/support/helpers.h"

namespace weft::test {

using TlmPayload = tlm::tlm_generic_payload;

TLM_DECLARE_EXTENDED_PHASE(ignorable_phase);

inline sc_core::sc_time in_ns(double count) { return {count, sc_core::SC_NS}; }
inline std::int64_t ns_after(const sc_core::sc_time& delay) {
  return static_cast<std::int64_t>((sc_core::sc_time_stamp() + delay).value() / 1000);
}

/// How a model ends the phase that its peer has begun.
enum class Ending : std::uint8_t {
  Later,      ///< By a call of its own, after 3 us.
  Annotated,  ///< By the return value, with a delay of 3 us.
  Answered,   ///< For a target: by returning BEGIN_RESP.
  Implied,    ///< For a target: by calling with BEGIN_RESP, after 3 us.
  Completed,
};

/// Sends each request as soon as the one before has ended.
class StandardInitiator final : public sc_core::sc_module, private tlm::tlm_mm_interface {
 public:
  StandardInitiator(const sc_core::sc_module_name& name, Ending ending)
      : sc_module(name), ending_(ending) {
    socket.register_nb_transport_bw(this, &StandardInitiator::backward);
    SC_METHOD(send_all);
  }

  /// Before the simulation starts.
  TlmPayload& add(tlm::tlm_command command, std::uint64_t address) {
    TlmPayload& payload = payloads.emplace_back(static_cast<tlm::tlm_mm_interface*>(this));
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data_.emplace_back().data());
    payload.set_data_length(1000);
    payload.set_streaming_width(1000);
    return payload;
  }

  tlm_utils::simple_initiator_socket<StandardInitiator> socket{"socket"};
  std::deque<TlmPayload> payloads;
  std::vector<std::int64_t> responses;  ///< When each began, in nanoseconds.
  unsigned freed = 0;

 private:
  SC_HAS_PROCESS(StandardInitiator);

  void send_all() {
    for (TlmPayload& payload : payloads) {
      payload.acquire();
      EXPECT_EQ(call(payload, tlm::BEGIN_REQ), tlm::TLM_UPDATED);
      EXPECT_EQ(call(payload, ignorable_phase), tlm::TLM_ACCEPTED);
      payload.release();
    }
    EXPECT_EQ(freed, 0U) << "the interconnect holds a payload that it has not acquired";
  }

  tlm::tlm_sync_enum call(TlmPayload& payload, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    is_calling_ = true;
    const tlm::tlm_sync_enum status = socket->nb_transport_fw(payload, phase, delay);
    is_calling_ = false;
    return status;
  }

  tlm::tlm_sync_enum backward(TlmPayload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    EXPECT_EQ(phase, tlm::BEGIN_RESP);
    EXPECT_FALSE(is_calling_) << "a forward call has led to a backward one";
    EXPECT_FALSE(is_in_response_) << "BEGIN_RESP has come before END_RESP";
    EXPECT_FALSE(payload.is_dmi_allowed());
    responses.push_back(ns_after(delay));
    if (ending_ == Ending::Completed) {
      return tlm::TLM_COMPLETED;
    }
    delay += in_ns(3000);
    if (ending_ == Ending::Annotated) {
      phase = tlm::END_RESP;
      return tlm::TLM_UPDATED;
    }
    is_in_response_ = true;
    later_.notify(payload, tlm::END_RESP, delay);
    return tlm::TLM_ACCEPTED;
  }

  void end_response(TlmPayload& payload, const tlm::tlm_phase& phase) {
    is_in_response_ = false;
    call(payload, phase);
  }

  void free(TlmPayload* /*payload*/) override { ++freed; }

  Ending ending_;
  bool is_calling_ = false;
  bool is_in_response_ = false;
  std::deque<std::array<unsigned char, 1000>> data_;
  tlm_utils::peq_with_cb_and_phase<StandardInitiator> later_{this,
                                                             &StandardInitiator::end_response};
};

/// A memory that keeps every payload, as a scoreboard might.
class StandardTarget final : public sc_core::sc_module {
 public:
  StandardTarget(const sc_core::sc_module_name& name, Ending ending)
      : sc_module(name), ending_(ending) {
    socket.register_nb_transport_fw(this, &StandardTarget::forward);
  }

  tlm_utils::simple_target_socket<StandardTarget> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(1 << 16);
  std::vector<std::int64_t> requests;  ///< When each began, in nanoseconds.
  std::vector<TlmPayload*> kept;
  bool awaits_end_of_response = false;

 private:
  tlm::tlm_sync_enum forward(TlmPayload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    EXPECT_FALSE(is_calling_) << "a backward call has led to a forward one";
    if (phase == tlm::END_RESP) {
      EXPECT_TRUE(std::exchange(awaits_end_of_response, false));
      return tlm::TLM_COMPLETED;
    }
    EXPECT_FALSE(is_in_request_) << "BEGIN_REQ has come before END_REQ";
    EXPECT_FALSE(awaits_end_of_response);
    requests.push_back(ns_after(delay));
    serve(payload);
    if (ending_ == Ending::Completed) {
      return tlm::TLM_COMPLETED;
    }
    if (ending_ == Ending::Answered) {
      awaits_end_of_response = true;
      phase = tlm::BEGIN_RESP;
      return tlm::TLM_UPDATED;
    }
    delay += in_ns(3000);
    later_.notify(payload, tlm::BEGIN_RESP, delay + in_ns(ending_ == Ending::Implied ? 0 : 100));
    if (ending_ == Ending::Annotated) {
      phase = tlm::END_REQ;
      return tlm::TLM_UPDATED;
    }
    is_in_request_ = true;
    if (ending_ == Ending::Later) {
      later_.notify(payload, tlm::END_REQ, delay);
    }
    return tlm::TLM_ACCEPTED;
  }

  void serve(TlmPayload& payload) {
    ASSERT_TRUE(payload.has_mm() && payload.get_ref_count() > 0);
    EXPECT_EQ(std::ranges::count(kept, &payload), 0) << "a payload that is held was used again";
    EXPECT_EQ(payload.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
    EXPECT_EQ(payload.get_streaming_width(), payload.get_data_length());
    EXPECT_FALSE(payload.is_dmi_allowed());
    payload.acquire();
    kept.push_back(&payload);
    unsigned char* place = &bytes.at(payload.get_address() % bytes.size());
    std::memcpy(payload.is_write() ? place : payload.get_data_ptr(),
                payload.is_write() ? payload.get_data_ptr() : place, payload.get_data_length());
    payload.set_dmi_allowed(true);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void call(TlmPayload& payload, const tlm::tlm_phase& due) {
    if (due == tlm::END_REQ || ending_ == Ending::Implied) {
      is_in_request_ = false;
    }
    tlm::tlm_phase phase = due;
    sc_core::sc_time delay;
    is_calling_ = true;
    EXPECT_EQ(socket->nb_transport_bw(payload, phase, delay),
              due == tlm::END_REQ ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED);
    is_calling_ = false;
  }

  Ending ending_;
  bool is_calling_ = false;
  bool is_in_request_ = false;
  tlm_utils::peq_with_cb_and_phase<StandardTarget> later_{this, &StandardTarget::call};
};

}  // namespace weft::test
