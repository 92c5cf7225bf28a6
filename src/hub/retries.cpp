#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "hub/http.h"

namespace miva {

Response with_retries(const Request& request, const std::function<Response()>& attempt,
                      const std::function<void(double)>& wait) {
  constexpr double kLongestOwnPause = 60;
  constexpr double kLongestPause = 900;
  double own_pause = request.first_pause_seconds;
  for (int attempts = 1;; ++attempts, own_pause = std::min(kLongestOwnPause, 2 * own_pause)) {
    Response response = attempt();
    stop_if_asked();
    if (!response.may_pass || attempts >= request.attempts) return response;
    if (response.retry_after > kLongestPause)
      fail("the server asks for a pause of {} s ({}); run this again after it", response.retry_after, response.cause);
    const double pause = std::max(response.retry_after, own_pause);
    note("{}; trying again in {:.1f} s", response.cause, pause);
    wait(pause);
  }
}

}  // namespace miva
