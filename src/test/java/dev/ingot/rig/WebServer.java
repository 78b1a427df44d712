package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.ingot.system.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Serves a directory on loopback. A directory's page links to what is in it, as a Python index
 * does.
 */
public final class WebServer implements AutoCloseable {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final Path directory;
  private final HttpServer server;
  private final List<String> served = new CopyOnWriteArrayList<>();

  private WebServer(Path directory, HttpServer server) {
    this.directory = directory;
    this.server = server;
    server.createContext("/", this::answer);
    server.start();
  }

  public static WebServer plain(Path directory) throws IOException {
    return new WebServer(directory, HttpServer.create(ANY_PORT, 0));
  }

  public static WebServer secure(Path directory, TestCa.Pair pair)
      throws IOException, GeneralSecurityException {
    Path store = pair.key().resolveSibling("server.p12");
    Shell.run(
            Command.of("openssl", "pkcs12", "-export", "-passout", "pass:rig")
                .with("-in", pair.certificate().toString(), "-inkey", pair.key().toString())
                .with("-out", store.toString()))
        .orFail("pack the server's key");
    char[] password = "rig".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(store.toFile(), password), password);
    SSLContext identity = SSLContext.getInstance("TLS");
    identity.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(ANY_PORT, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(identity));
    return new WebServer(directory, server);
  }

  /** With no slash at its end. */
  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** The names of the files that were fetched, in order. */
  public List<String> served() {
    return served;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Path file = Path.of(directory.toString(), exchange.getRequestURI().getPath()).normalize();
      if (!file.startsWith(directory) || !Files.exists(file)) {
        exchange.sendResponseHeaders(404, -1);
      } else if (Files.isDirectory(file)) {
        String links =
            Stream.of(file.toFile().list())
                .map(name -> "<a href=\"%s\">%<s</a>".formatted(name))
                .collect(Collectors.joining("\n", "<!DOCTYPE html>\n", ""));
        exchange.getResponseHeaders().add("Content-Type", "text/html");
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(links.getBytes(UTF_8));
      } else {
        served.add(file.getFileName().toString());
        if (file.toString().endsWith(".whl")) { // As PyPI does.
          exchange.getResponseHeaders().add("Cache-Control", "max-age=365000000, immutable");
        }
        exchange.sendResponseHeaders(200, Files.size(file));
        Files.copy(file, exchange.getResponseBody());
      }
    }
  }
}
