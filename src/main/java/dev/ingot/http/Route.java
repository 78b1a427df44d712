package dev.ingot.http;

import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Optional;

/** The way to a server. It tells a failure of the proxy from one of the server behind it. */
record Route(Origin server, Optional<Proxies.Proxy> proxy) {
  /** Says who could not be reached, and what to look at. */
  IOException unreachable(IOException trouble) {
    // Apache's client puts the address before the system's words.
    String why = Failure.reason(trouble).replaceFirst("^.*: ", "");
    IOException explained;
    if (proxy.isPresent()) {
      // Never an unknown host, which callers take to mean that there is no such registry.
      explained =
          new ConnectException(
              "no connection to the proxy %s (%s). Check %s"
                  .formatted(proxy.get(), why, variable()));
    } else if (trouble instanceof UnknownHostException) {
      explained =
          new UnknownHostException("unknown host %s. %s".formatted(server.host(), advice()));
    } else {
      explained =
          new ConnectException("no connection to %s (%s). %s".formatted(server, why, advice()));
    }
    explained.initCause(trouble);
    return explained;
  }

  boolean isTunnel() {
    return proxy.isPresent() && server.secure();
  }

  /** The proxy's answer to CONNECT, which says nothing of what the server holds. */
  IOException refusedTunnel(Response answer) {
    String refusal =
        "the proxy %s answered %s instead of connecting to %s"
            .formatted(proxy.orElseThrow(), answer.verdict(), server);
    return answer.isPassingTrouble()
        ? new IOException(refusal)
        : new ConnectException(refusal + ". Have the proxy allow it, or list it in NO_PROXY");
  }

  private String advice() {
    return server.isLoopback()
        ? "Check the port, and that the server runs"
        : "Check the address; behind a proxy, check %s and NO_PROXY".formatted(variable());
  }

  private String variable() {
    return server.secure() ? "HTTPS_PROXY" : "HTTP_PROXY";
  }
}
