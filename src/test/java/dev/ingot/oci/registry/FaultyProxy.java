package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sits in front of a real registry on loopback, and misbehaves as told. One request a connection.
 */
public final class FaultyProxy implements AutoCloseable {
  public static final int ALWAYS = Integer.MAX_VALUE;
  private static final int TLS_HANDSHAKE = 0x16;

  private final ServerSocket listener;
  private final int registryPort;
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final List<Exchange> seen = new CopyOnWriteArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  @FunctionalInterface
  public interface Fault {
    void apply(Exchange exchange) throws IOException, InterruptedException;
  }

  private record Rule(Pattern request, AtomicInteger left, Fault fault) {}

  public FaultyProxy(String registry) throws IOException {
    registryPort = Integer.parseInt(registry.substring(registry.indexOf(':') + 1));
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
          }
        });
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** Applies {@code fault} to the next requests whose first line has a match of {@code request}. */
  public void on(String request, int times, Fault fault) {
    rules.add(new Rule(Pattern.compile(request), new AtomicInteger(times), fault));
  }

  List<Exchange> requests(String request) {
    return seen.stream().filter(it -> Pattern.compile(request).matcher(it.line).find()).toList();
  }

  @Override
  public void close() throws IOException {
    closed.countDown();
    listener.close();
  }

  private void serve(Socket client) throws IOException, InterruptedException {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n") < 0) {
        int next = in.read();
        if (next < 0 || (head.isEmpty() && next == TLS_HANDSHAKE)) {
          client.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(ISO_8859_1));
          return;
        }
        head.append((char) next);
      }
      Exchange exchange = new Exchange(client, in, head.toString());
      seen.add(exchange);
      rules.stream()
          .filter(rule -> rule.request.matcher(exchange.line).find())
          .filter(rule -> rule.left.getAndDecrement() > 0)
          .map(Rule::fault)
          .findFirst()
          .orElse(Exchange::pass)
          .apply(exchange);
    }
  }

  /** One request, and the things that can be done with it. */
  public final class Exchange {
    final String line;
    private final Socket client;
    private final InputStream in;
    private String head;
    private byte[] body;

    private Exchange(Socket client, InputStream in, String head) {
      this.client = client;
      this.in = in;
      this.head = head;
      this.line = head.substring(0, head.indexOf(" HTTP/"));
    }

    String path() {
      return line.substring(line.indexOf(' ') + 1);
    }

    String header(String name) {
      var matcher = Pattern.compile("(?im)^" + name + ": (.*)$").matcher(head);
      return matcher.find() ? matcher.group(1) : "";
    }

    /** Sends the request on to another path. */
    Exchange withPath(String path) {
      head = head.replaceFirst(" \\S+", Matcher.quoteReplacement(" " + path));
      return this;
    }

    Exchange without(String header) {
      head = head.replaceAll("(?im)^" + header + ":.*\r\n", "");
      return this;
    }

    byte[] body() throws IOException {
      if (body == null) {
        body = in.readNBytes(Integer.parseInt("0" + header("Content-Length")));
      }
      return body;
    }

    /** The real registry's whole answer, which is not yet sent on. */
    byte[] ask() throws IOException {
      try (Socket registry = new Socket(InetAddress.getLoopbackAddress(), registryPort)) {
        String closing =
            without("Connection").head.replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n");
        registry.getOutputStream().write(closing.getBytes(ISO_8859_1));
        registry.getOutputStream().write(body());
        return registry.getInputStream().readAllBytes();
      }
    }

    void pass() throws IOException {
      send(ask());
    }

    void passAllBut(int bytes) throws IOException {
      byte[] answer = ask();
      send(Arrays.copyOf(answer, answer.length - bytes));
    }

    void send(byte[] bytes) throws IOException {
      client.getOutputStream().write(bytes);
    }

    public void answer(int status, String text, String... headers) throws IOException {
      body();
      StringBuilder answer = new StringBuilder("HTTP/1.1 " + status + " -\r\n");
      Arrays.stream(headers).forEach(header -> answer.append(header).append("\r\n"));
      answer.append("Connection: close\r\nContent-Length: " + text.length() + "\r\n\r\n" + text);
      send(answer.toString().getBytes(ISO_8859_1));
    }

    void reset() throws IOException {
      client.setSoLinger(true, 0);
    }

    void stall() throws InterruptedException {
      closed.await();
    }

    /** Grants a CONNECT. Whichever host it names, the tunnel leads to the registry. */
    void tunnel() throws IOException {
      try (Socket registry = new Socket(InetAddress.getLoopbackAddress(), registryPort)) {
        send("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
        inBackground(() -> registry.getInputStream().transferTo(client.getOutputStream()));
        in.transferTo(registry.getOutputStream());
      }
    }
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | UncheckedIOException | InterruptedException e) {
                // The other side hung up, or the test is over.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
