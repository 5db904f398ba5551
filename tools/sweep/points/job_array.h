// Talking to Slurm about one sweep's job array.
#pragma once

#include "tools/sweep/points/executor.h"

namespace weft::sweep {

/// It is cancelled with this object, unless it is known to have no work left.
class JobArray {
 public:
  /// `on_wait` is called while Slurm takes its time, and may throw.
  JobArray(SlurmOptions options, std::function<void()> on_wait);
  ~JobArray();
  JobArray(const JobArray&) = delete;
  JobArray& operator=(const JobArray&) = delete;

  /// With a task for each point, or as many as Slurm will take. Throws InputError if it takes none.
  void submit(const std::vector<PendingPoint>& points);
  /// Whether any task is yet to end. A controller that is restarting gets some time.
  bool is_queued();
  void mark_done() { is_done_ = true; }

  /// Of the task that has this point.
  [[nodiscard]] Path log_of(std::size_t point) const;

 private:
  struct Reply {
    bool is_success = false;
    std::string text{};
  };

  /// `gives_up` sees the text so far.
  Reply run(std::vector<std::string> command,
            const std::function<bool(std::string_view)>& gives_up) const;
  Reply submit_tasks(const std::vector<PendingPoint>& points) const;
  void take_id_from(std::string_view reply);
  /// The command, with the options that select this sweep's jobs.
  [[nodiscard]] std::vector<std::string> about_own_jobs(std::vector<std::string> command) const;
  /// If it fails, the tasks run on, and the next sweep finds their points.
  void cancel(const std::vector<std::string>& filters) const;

  SlurmOptions options_;
  std::function<void()> on_wait_;
  std::string name_;
  std::string cluster_;  ///< Empty for the one that Slurm's commands go to by themselves.
  std::string id_;
  std::size_t tasks_ = 0;
  unsigned unanswered_ = 0;
  bool is_done_ = false;
};

}  // namespace weft::sweep
