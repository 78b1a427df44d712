package dev.ingot.http;

import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Optional;

/** A server and its proxy, if any. Explains which of the two caused a connection error. */
record Route(Origin server, Optional<Proxies.Proxy> proxy) {
  /** Says which host could not be reached, and what to check. */
  IOException unreachable(IOException error) {
    // Apache's client puts the address before the operating system's message.
    String why = Failure.reason(error).replaceFirst("^.*: ", "");
    IOException explained;
    if (proxy.isPresent()) {
      // Never an unknown host, which callers take to mean that there is no such registry.
      explained =
          new ConnectException(
              "no connection to the proxy %s (%s). Check %s"
                  .formatted(proxy.get(), why, variable()));
    } else if (error instanceof UnknownHostException) {
      explained =
          new UnknownHostException("unknown host %s. %s".formatted(server.host(), advice()));
    } else {
      explained =
          new ConnectException("no connection to %s (%s). %s".formatted(server, why, advice()));
    }
    explained.initCause(error);
    return explained;
  }

  boolean isTunnel() {
    return proxy.isPresent() && server.secure();
  }

  /** The proxy refused CONNECT. Its status says nothing about the images on the server. */
  IOException refusedTunnel(Response answer) {
    String refusal =
        "the proxy %s answered %s instead of connecting to %s"
            .formatted(proxy.orElseThrow(), answer.statusAndError(), server);
    return answer.isRetryable()
        ? new IOException(refusal)
        : new ConnectException(refusal + ". Allow the host in the proxy, or list it in NO_PROXY");
  }

  private String advice() {
    return server.isLoopback()
        ? "Check the port, and that the server is running"
        : "Check the address; behind a proxy, check %s and NO_PROXY".formatted(variable());
  }

  private String variable() {
    return server.secure() ? "HTTPS_PROXY" : "HTTP_PROXY";
  }
}
