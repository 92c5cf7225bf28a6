#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace miva {

struct Asked {
  std::string target;  // as sent, so a whole URL when the server is used as a proxy
  std::string path;    // decoded
  std::string authorization;
  std::string body;
};

struct Reply {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
  bool breaks_off = false;  // promises the whole body and sends half
  double delay = 0;         // seconds, in which other requests are served
};

// An HTTP server on the loopback address, which stands in for the hub, GitHub and chat endpoints.
class Server {
 public:
  explicit Server(const std::function<Reply(const Asked&)>& answer);
  void list_models(const std::string& models)
      const;  // the answer to GET .../models, which is 404 until then and not among the `requests`
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::string url() const;
  std::vector<Asked> requests() const;
  int most_at_once() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miva
