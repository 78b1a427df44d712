package dev.ingot.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ingot.oci.Reference;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.registry.FaultyProxy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names under {@code .test} are only ever handed to our own proxy. */
class RouteTest {
  private static final Reference IMAGE = Reference.parse("registry.test/app");

  @RegisterExtension final TestRun run = new TestRun();

  @Test
  void aProxyThatIsDownIsNamedWithoutItsPassword() throws IOException {
    String address = closedAddress();
    run.variables.put("HTTPS_PROXY", "me:secret@" + address);

    assertThat(failure())
        .hasMessageEndingWith(
            "no connection to the proxy " + address + " (Connection refused). Check HTTPS_PROXY");
  }

  @ParameterizedTest
  @CsvSource({"403, NO_PROXY", "404, NO_PROXY", "502, after 6 attempts"})
  void aRefusedTunnelIsNotTheRegistrysAnswer(int status, String ending) throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(closedAddress())) {
      proxy.on("CONNECT", FaultyProxy.ALWAYS, it -> it.answer(status, "Blocked"));
      run.variables.put("HTTPS_PROXY", proxy.address());

      Unavailable failure = failure();

      assertThat(failure)
          .hasMessageContaining("the proxy " + proxy.address() + " answered " + status)
          .hasMessageEndingWith(ending);
      assertThat(failure.unreachable()).isTrue();
    }
  }

  @Test
  void anUnknownProxyIsNotAnUnknownRegistry() {
    Origin server = new Origin(true, "registry.test", 443);
    Proxies.Proxy proxy = new Proxies.Proxy(new Origin(false, "proxy.test", 3128), "", "");
    IOException error = new UnknownHostException("some.test: Name or service not known");

    assertThat(new Route(server, Optional.of(proxy)).unreachable(error))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("the proxy proxy.test:3128 (Name or service not known)");
    assertThat(new Route(server, Optional.empty()).unreachable(error))
        .isInstanceOf(UnknownHostException.class)
        .hasMessageContainingAll("unknown host registry.test", "HTTPS_PROXY");
  }

  private Unavailable failure() {
    return catchThrowableOfType(Unavailable.class, () -> run.stores().manifest(IMAGE));
  }

  private static String closedAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
