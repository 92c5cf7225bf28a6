#include "support/server.h"

#include <httplib.h>

#include <mutex>
#include <thread>

#include "support/support.h"

namespace miva {

struct Server::State {
  httplib::Server server;
  std::thread thread;
  int port = 0;
  std::mutex mutex;
  std::vector<Asked> requests;
  std::string models;
  int at_once = 0;
  int most_at_once = 0;
};

Server::Server(const std::function<Reply(const Asked&)>& answer) : state_(std::make_unique<State>()) {
  const auto serve = [this, answer](const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(state_->mutex);
    state_->requests.push_back({request.target, request.path, request.get_header_value("Authorization"), request.body});
    const Reply reply = answer(state_->requests.back());
    state_->most_at_once = std::max(state_->most_at_once, ++state_->at_once);
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::duration<double>(reply.delay));
    lock.lock();
    --state_->at_once;
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (!reply.breaks_off) {
      response.set_content(reply.body, "application/octet-stream");
      return;
    }
    response.set_content_provider(reply.body.size(), "application/octet-stream",
                                  [body = reply.body](size_t, size_t, httplib::DataSink& sink) {
                                    sink.write(body.data(), body.size() / 2);
                                    return false;
                                  });
  };
  state_->server.Get(".*/models", [this](const httplib::Request&, httplib::Response& response) {
    const std::scoped_lock lock(state_->mutex);
    response.status = state_->models.empty() ? 404 : 200;
    response.set_content(state_->models, "application/json");
  });
  state_->server.Get(".*", serve).Post(".*", serve);
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->thread = std::thread([this] { state_->server.listen_after_bind(); });
  state_->server.wait_until_ready();
}

Server::~Server() {
  state_->server.stop();
  state_->thread.join();
}

void Server::list_models(const std::string& models) const {
  const std::scoped_lock lock(state_->mutex);
  state_->models = models;
}

std::string Server::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

std::vector<Asked> Server::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->requests;
}

int Server::most_at_once() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->most_at_once;
}

}  // namespace miva
