#include "base/progress.h"
#include "hub/http.h"
#include "hub/hub.h"
#include "hub/keys.h"
#include "support/server.h"
#include "support/support.h"

namespace miva {
namespace {

Request quick(const std::string& url) { return {.url = url, .attempts = 3, .first_pause_seconds = 0.001}; }

std::string body_of(const Request& request) {
  const Scratch scratch;
  return read_bytes(download(request, scratch.path()).file->draft());
}

TEST(Download, FollowsARedirectAndKeepsTheTokenFromTheOtherServer) {
  const Server store([](const Asked&) { return Reply{.body = "weights"}; });
  const Server hub([&](const Asked&) { return Reply{302, "moved", {{"Location", store.url() + "/blob"}}}; });
  Request request = quick(hub.url() + "/file");
  request.bearer_token = "secret";
  EXPECT_EQ(body_of(request), "weights");
  EXPECT_EQ(hub.requests().at(0).authorization, "Bearer secret");
  EXPECT_EQ(store.requests().at(0).authorization, "");
}

TEST(Download, TriesAgainAfterAServerErrorAndABrokenBody) {
  int asked = 0;
  const Server server([&](const Asked&) {
    ++asked;
    return Reply{.status = asked == 1 ? 503 : 200, .body = "the whole body", .breaks_off = asked == 2};
  });
  EXPECT_EQ(body_of(quick(server.url() + "/file")), "the whole body");
  EXPECT_EQ(server.requests().size(), 3);
}

TEST(Download, LeavesNothingWhenItGivesUp) {
  const Scratch scratch;
  const Server server([](const Asked& asked) {
    return asked.path == "/missing" ? Reply{.status = 404} : Reply{.body = "never whole", .breaks_off = true};
  });
  EXPECT_THROW(download(quick(server.url() + "/missing"), scratch.path()), DownloadError);
  EXPECT_EQ(server.requests().size(), 1);
  EXPECT_THROW(download(quick(server.url() + "/broken"), scratch.path()), DownloadError);
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

// The proxy is our mock, so the other host is never looked up.
TEST(Download, GoesThroughTheProxyExceptToLoopbackAndSendsItNoKey) {
  const Server origin([](const Asked&) { return Reply{.body = "direct"}; });
  const Server proxy([](const Asked&) { return Reply{.body = "by proxy"}; });
  const Setting address("http_proxy", proxy.url());
  const Setting no_exceptions("no_proxy", "other.invalid");
  EXPECT_EQ(body_of(quick(origin.url() + "/file")), "direct");
  Request request = quick("http://files.invalid/file");
  EXPECT_EQ(body_of(request), "by proxy");
  EXPECT_EQ(proxy.requests().at(0).target, request.url);
  request.bearer_token = "secret";
  EXPECT_THAT(refusal([&] { body_of(request); }), HasSubstr("use https"));
  EXPECT_EQ(proxy.requests().size(), 1);
}

TEST(Download, WaitsAsLongAsTheHubsRateLimitSays) {
  const Stopwatch stopwatch;
  std::vector<double> times;
  const Server server([&](const Asked&) {
    times.push_back(stopwatch.seconds());
    return Reply{times.size() == 1 ? 429 : 200, "weights", {{"RateLimit", R"("resolvers";r=0;t=1)"}}};
  });
  EXPECT_EQ(body_of(quick(server.url() + "/file")), "weights");
  EXPECT_GE(times.at(1) - times.at(0), 1);
}

// Nothing is sent here.
TEST(Keys, GoUnnamedOnlyToTheirOwnServiceAndNeverInTheClear) {
  const Setting key("OPENAI_API_KEY", "sk");
  const Setting no_base("OPENAI_BASE_URL", "");
  const auto for_chat = [](const char* url) { return chat_key(parse_url(url, "it"), std::nullopt); };
  EXPECT_EQ(for_chat("https://API.openai.com:443/v1"), "sk");
  for (const char* url : {"http://api.openai.com/v1", "https://api.openai.com.example.invalid", "http://localhost:1",
                          "https://example.invalid/api.openai.com"})
    EXPECT_EQ(for_chat(url), "") << url;
  const Setting base("OPENAI_BASE_URL", "https://example.invalid/v1");
  EXPECT_EQ(for_chat("https://example.invalid/v1"), "sk");
  EXPECT_EQ(for_chat("https://api.openai.com/v1"), "");
  EXPECT_FALSE(parse_url("http://127.example.invalid", "it").may_carry_key());

  const Scratch scratch;
  const auto for_hub = [login = scratch.write("token", "saved\n")](const char* url) {
    return hub_key(parse_url(url, "it"), login);
  };
  const Setting no_token("HF_TOKEN", "");
  EXPECT_EQ(for_hub(kHub), "saved");
  EXPECT_EQ(for_hub("https://mirror.invalid"), "");
  const Setting token("HF_TOKEN", "hf");
  EXPECT_EQ(for_hub("https://mirror.invalid"), "hf");
  EXPECT_EQ(for_hub("http://mirror.invalid"), "");
}

class Hub : public ::testing::Test {
 protected:
  Scratch home_;
  Server server_{[](const Asked& asked) {
    return asked.path.starts_with("/team/model/") ? Reply{200, "{}", {{"X-Repo-Commit", "abc123"}}}
                                                  : Reply{.status = 401};
  }};
  Setting endpoint_{"HF_ENDPOINT", server_.url() + "/"};
  Setting folder_{"HF_HOME", home_.path()};
  Setting cache_{"HF_HUB_CACHE", ""};
  Setting online_{"HF_HUB_OFFLINE", ""};
  Setting token_{"HF_TOKEN", "hf_token"};
};

TEST_F(Hub, CachesAsThePythonClientDoesAndThenWorksOffline) {
  const fs::path path = model_file("team/model", "config.json");
  EXPECT_EQ(path, home_ / "hub/models--team--model/snapshots/abc123/config.json");
  EXPECT_EQ(server_.requests().at(0).path, "/team/model/resolve/main/config.json");
  EXPECT_EQ(server_.requests().at(0).authorization, "Bearer hf_token");

  const Setting offline("HF_HUB_OFFLINE", "1");
  EXPECT_EQ(model_file("team/model", "config.json"), path);
  EXPECT_THAT(refusal([] { model_file("team/model", "spiece.model"); }), HasSubstr("HF_HUB_OFFLINE"));
  EXPECT_EQ(server_.requests().size(), 1);
}

TEST_F(Hub, TakesAFolderInPlaceOfAName) {
  const fs::path config = home_.write("mine/config.json", "{}");
  EXPECT_EQ(model_file(home_ / "mine", "config.json"), config);
  EXPECT_THAT(refusal([&] { model_file(home_ / "mine", "spiece.model"); }), HasSubstr("has no spiece.model"));
  EXPECT_THAT(server_.requests(), IsEmpty());
}

TEST_F(Hub, ExplainsAWrongName) {
  EXPECT_THAT(refusal([] { model_file("team/modle", "config.json"); }),
              AllOf(HasSubstr("team/modle"), HasSubstr("HF_TOKEN")));
  EXPECT_THAT(refusal([] { model_file("../nowhere", "config.json"); }), HasSubstr("neither a folder nor a hub name"));
}

}  // namespace
}  // namespace miva
