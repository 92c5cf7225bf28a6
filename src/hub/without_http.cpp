// Takes the place of http.cpp and url.cpp in a build without libcurl.

#include "base/error.h"
#include "hub/http.h"
#include "hub/url.h"

namespace miva {
namespace {

[[noreturn]] void refuse_http() {
  refuse(
      "this miva was built without HTTP, so it cannot download or ask a server; name a folder that has the model or "
      "the data, or build it with -DMIVA_HTTP=ON");
}

}  // namespace

Url parse_url(const std::string& /*url*/, const std::string& /*what*/) { refuse_http(); }
Download download(const Request& /*request*/, const fs::path& /*folder*/) { refuse_http(); }
Response get_json(const Request& /*request*/) { refuse_http(); }
Response post_json(const Request& /*request*/, const std::string& /*body*/) { refuse_http(); }

}  // namespace miva
