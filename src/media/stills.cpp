#include "media/stills.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "media/windows.h"

namespace miva {
namespace {

std::string jpeg(cv::Mat image) {
  constexpr double kLongestSide = 1024;
  const double scale = kLongestSide / std::max(image.cols, image.rows);
  if (scale < 1) cv::resize(image, image, {}, scale, scale, cv::INTER_AREA);
  std::vector<unsigned char> bytes;
  cv::imencode(".jpg", image, bytes, {cv::IMWRITE_JPEG_QUALITY, 85});
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::vector<std::vector<std::string>> line_stills(const Game& game, const MediaFolder& media, int count) {
  const VideoSettings settings;
  std::map<int, std::multimap<double, std::pair<size_t, Span>>> clips;  // each clip's lines, by their start
  for (size_t line = 0; const auto& span : line_spans(game.table, settings.speaking_rate())) {
    if (span) clips[span->clip].emplace(span->start, std::pair{line, *span});
    ++line;
  }
  std::vector<std::vector<std::string>> stills(game.table.lines.size());
  for (auto& [clip, waiting] : clips) {
    const auto path = media.footage(game.id, clip);
    if (!path) continue;
    std::map<size_t, std::pair<double, Window>> open;  // with their ends
    const auto close_until = [&](double seconds) {
      std::erase_if(open, [&](const auto& entry) {
        const auto& [end, window] = entry.second;
        if (seconds + 1e-3 < end) return false;
        for (const Still& still : window.whole().stills) stills[entry.first].push_back(jpeg(still.frame.image));
        return true;
      });
    };
    FrameReader reader(*path, settings.samples_per_second);
    for (auto frame = reader.next(); frame && !(waiting.empty() && open.empty()); frame = reader.next()) {
      for (; !waiting.empty() && waiting.begin()->first <= frame->seconds + 1e-3; waiting.erase(waiting.begin())) {
        const auto& [line, span] = waiting.begin()->second;
        open.try_emplace(line, span.end, Window(span, count));
      }
      close_until(frame->seconds);
      for (auto& [line, entry] : open) entry.second.add(*frame, {});
    }
    close_until(INFINITY);
  }
  return stills;
}

}  // namespace miva
