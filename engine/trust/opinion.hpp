// Subjective logic (Jøsang 2001). An opinion stands for an amount of evidence, so that the consensus of
// independent opinions is the sum of theirs, and a witness's word is their evidence scaled by the belief in
// them.
#pragma once

namespace waymark {

struct Opinion {
  double belief = 0;
  double disbelief = 0;
  double uncertainty = 1;

  double expectation(double prior) const { return belief + prior * uncertainty; }
};

// `ignorance` is the amount of evidence at which one is half certain.
inline Opinion opinion_from(double in_favour, double against, double ignorance) {
  const double all = in_favour + against + ignorance;
  return {in_favour / all, against / all, ignorance / all};
}

}  // namespace waymark
