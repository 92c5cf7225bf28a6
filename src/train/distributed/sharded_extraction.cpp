#include "train/distributed/sharded_extraction.h"

#include "base/json.h"

namespace miva {

Coverage extract_over_ranks(const std::vector<Game>& games, VideoSource source, VideoSettings& settings, Ranks& ranks) {
  source.device = ranks.device();
  if (ranks.count() > 1) {
    ranks.leader_only([&] { fetch_video_models(settings); });
    settings.detector = ranks.gather(settings.detector).front();
  }
  std::vector<Game> mine;
  for (size_t game = ranks.rank(); game < games.size(); game += ranks.count()) mine.push_back(games[game]);
  Coverage covered;
  with_memory_advice("lower --jobs or video.crop_size",
                     [&] { covered = gather_features(mine, source, settings, [](size_t, const GameFeatures&) {}); });

  std::vector<Json> shares;
  for (const std::string& share : ranks.gather(json_text(covered.json()))) shares.push_back(Json::parse(share));
  Coverage coverage;
  for (size_t game = 0; game < games.size(); ++game)
    coverage.add(shares[game % shares.size()]["games"][game / shares.size()]);
  return coverage;
}

}  // namespace miva
