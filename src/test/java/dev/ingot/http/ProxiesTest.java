package dev.ingot.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.system.Environment;
import dev.ingot.system.Redactor;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects: it only asks which way a connection would go. */
class ProxiesTest {
  private static final URI REGISTRY = URI.create("https://reg.test/v2/");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''               | reg.test         | false
          ''               | localhost:5000   | true
          *                | reg.test         | true
          a.test, REG.test | reg.test         | true
          .corp.test       | reg.corp.test    | true
          *.corp.test      | corp.test        | true
          corp.test        | notcorp.test     | false
          reg.test:443     | reg.test         | true
          reg.test:5000    | reg.test         | false
          192.0.2.0/25     | 192.0.2.127      | true
          192.0.2.0/25     | 192.0.2.128      | false
          2.7,junk/999     | 192.0.2.7        | false
          2001:db8::/32    | [2001:db8::1]:80 | true
          """)
  void noProxyCoversDomainsPortsAndNetworks(String list, String host, boolean direct) {
    Proxies proxies = proxies(Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", list));
    assertThat(proxies.forAddress(URI.create("https://" + host)).isEmpty()).isEqualTo(direct);
  }

  @Test
  void eachVariableIsPassedOnInBothCases() {
    assertThat(
            proxies(
                    Map.of(
                        "https_proxy",
                        "a.test",
                        "NO_PROXY",
                        "b",
                        "no_proxy",
                        "c",
                        "HTTP_PROXY",
                        ""))
                .variables())
        .isEqualTo(
            Map.of(
                "https_proxy",
                "a.test",
                "HTTPS_PROXY",
                "a.test",
                "NO_PROXY",
                "b",
                "no_proxy",
                "b"));
  }

  @Test
  void anyPasswordIsReadAndRedactedWhetherEscapedOrNot() {
    String alphabet = "XYZ@:/#?+$\\é";
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      StringBuilder password = new StringBuilder("Q");
      random.ints(8, 0, alphabet.length()).forEach(at -> password.append(alphabet.charAt(at)));
      String typed =
          i % 2 == 0 ? password.toString() : URLEncoder.encode(password.toString(), UTF_8);
      String address = "http://me:" + typed + "@proxy.test:3128/";
      Proxies proxies = proxies(Map.of("HTTPS_PROXY", address));

      assertThat(proxies.forAddress(REGISTRY))
          .contains(
              new Proxies.Proxy(new Origin(false, "proxy.test", 3128), "me", password.toString()));
      assertThat(new Redactor(proxies.secrets()).redact(address + " " + password))
          .isEqualTo("http://me:***@proxy.test:3128/ ***");
    }
  }

  @Test
  void aProxyThatCannotBeUsedIsReportedWithoutItsPassword() {
    Proxies proxies = proxies(Map.of("HTTPS_PROXY", "socks5://me:hunter2@proxy.test"));
    assertThatThrownBy(() -> proxies.forAddress(REGISTRY))
        .hasMessage("cannot use HTTPS_PROXY: expected http://[USER:PASSWORD@]HOST[:PORT]");
    assertThat(new Redactor(proxies.secrets()).redact("hunter2")).isEqualTo("***");
  }

  private static Proxies proxies(Map<String, String> variables) {
    return Proxies.from(new Environment(variables));
  }
}
