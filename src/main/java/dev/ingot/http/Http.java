package dev.ingot.http;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.ContextBuilder;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultProxyRoutePlanner;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * The only HTTP client. It handles TLS, proxies, time-outs and redirects.
 *
 * <p>It is built on Apache's client, as Java's own cannot time out a body or log in to a tunnel.
 */
public final class Http {
  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_WARNINGS = 10;
  private static final int CONNECTIONS_PER_SERVER = 32;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private final Invocation invocation;
  private final ConnectionOptions connections;
  private final Timeouts timeouts;
  private final Proxies proxies;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final Map<Origin, Client> clients = new ConcurrentHashMap<>();

  private record Client(CloseableHttpClient http, ClientCertificates certificates) {}

  public Http(Invocation invocation, ConnectionOptions connections, Timeouts timeouts) {
    this.invocation = invocation;
    this.connections = connections;
    this.timeouts = timeouts;
    this.proxies = Proxies.from(invocation.environment());
  }

  /** Sends a request once, following redirects. A response worth retrying is thrown. */
  public Response send(Request first) throws IOException {
    Request request = first;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Response response = exchange(request);
      if (response.isRetryable()) {
        response.close();
        throw new Retries.RetryableResponse(response);
      }
      showWarnings(response);
      if (!REDIRECTS.contains(response.status())
          || (response.status() == 303 && !request.followsSeeOther())) {
        return response;
      }
      response.close();
      request = request.redirectedTo(checked(request.address(), response.location()));
    }
    throw Failure.environment("cannot " + first + ": it is redirected in a loop");
  }

  /** Returns {@code to}, an address received from {@code from}, unless it downgrades to HTTP. */
  public URI checked(URI from, URI to) {
    if (!Origin.of(to).secure() && Origin.of(from).secure() && !allowsPlainHttp(to)) {
      throw Failure.environment(
          "%s points to %s over plain HTTP, which needs --insecure-registry %s"
              .formatted(Origin.of(from), Origin.of(to), Origin.of(to)));
    }
    return to;
  }

  public boolean allowsPlainHttp(URI address) {
    return connections.allowsPlainHttp(address);
  }

  /** Registries announce deprecations in Warning headers. Each is shown once. */
  private void showWarnings(Response response) {
    for (String header : response.headers("Warning")) {
      String text =
          Origin.of(response.request().address())
              + " warns: "
              + Response.excerpt(header.replaceFirst("^299 - ", ""));
      if (header.startsWith("299 - ") && warned.size() < MAX_WARNINGS && warned.add(text)) {
        invocation.progress().warn(text);
      }
    }
  }

  private Response exchange(Request request) throws IOException {
    Optional<Proxies.Proxy> proxy = proxies.forAddress(request.address());
    HttpUriRequestBase message = new HttpUriRequestBase(request.method(), request.address());
    request.headers().forEach(message::setHeader);
    Upload upload = new Upload(timeouts.idle(), message::cancel);
    request.body().map(upload::entityFor).ifPresent(message::setEntity);
    message.setConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(timeouts.responseTimeout(request)))
            .setTargetPreferredAuthSchemes(List.of())
            .setProtocolUpgradeEnabled(false)
            .build());
    Client client =
        clients.computeIfAbsent(Origin.of(request.address()), origin -> newClient(origin, proxy));
    Route route = new Route(Origin.of(request.address()), proxy);
    HttpClientContext context = contextFor(proxy);
    Response response;
    try {
      ClassicHttpResponse reply = client.http().executeOpen(null, message, context);
      client.certificates().markAccepted();
      if (reply.getCode() == 407) {
        throw Failure.environment(
            "the proxy refused the login. Check the user and password in HTTPS_PROXY or HTTP_PROXY");
      }
      // Cancelling does not affect a connection that a fully read body has returned to the pool.
      response = new Response(request, reply, message::cancel);
    } catch (IOException | RuntimeException e) {
      message.cancel();
      if (upload.stalled()) {
        throw new SocketTimeoutException("the upload stalled");
      }
      if (e instanceof IOException error) {
        throw Retries.isUnreachable(error)
            ? route.unreachable(error)
            : client.certificates().explain(error);
      }
      throw e;
    }
    // The client returns a refused CONNECT like a server's response, but with no TLS session.
    if (route.isTunnel() && context.getSSLSession() == null) {
      response.close();
      throw route.refusedTunnel(response);
    }
    return response;
  }

  /** One client per server, because each has its own certificates in {@code certs.d}. */
  private Client newClient(Origin server, Optional<Proxies.Proxy> proxy) {
    CertsDirectories directories = new CertsDirectories(invocation.environment(), server);
    TrustedRoots roots =
        new TrustedRoots(invocation.environment(), connections.extraRoots(), directories);
    ClientCertificates certificates = new ClientCertificates(directories);
    var pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setTlsSocketStrategy(
                new DefaultClientTlsStrategy(
                    roots.context(certificates),
                    HostnameVerificationPolicy.BOTH,
                    new DefaultHostnameVerifier()))
            .setMaxConnTotal(CONNECTIONS_PER_SERVER)
            .setMaxConnPerRoute(CONNECTIONS_PER_SERVER)
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.of(timeouts.connect()))
                    .setSocketTimeout(Timeout.of(timeouts.idle()))
                    .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                    .build())
            .setDefaultTlsConfig(
                TlsConfig.custom().setHandshakeTimeout(Timeout.of(timeouts.connect())).build());
    var builder =
        HttpClients.custom()
            .setConnectionManager(pool.build())
            .setRoutePlanner(
                proxy
                    .<DefaultRoutePlanner>map(it -> new DefaultProxyRoutePlanner(hostOf(it)))
                    .orElseGet(() -> new DefaultRoutePlanner(null)))
            .setUserAgent("ingot")
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableContentCompression()
            .disableCookieManagement();
    return new Client(
        invocation.cleanup().acquire(builder::build, it -> it.close(CloseMode.IMMEDIATE)).value(),
        certificates);
  }

  private static HttpClientContext contextFor(Optional<Proxies.Proxy> proxy) {
    ContextBuilder context = ContextBuilder.create();
    if (proxy.isPresent() && !proxy.get().user().isEmpty()) {
      char[] password = proxy.get().password().toCharArray();
      context.preemptiveBasicAuth(
          hostOf(proxy.get()), new UsernamePasswordCredentials(proxy.get().user(), password));
    }
    return context.build();
  }

  private static HttpHost hostOf(Proxies.Proxy proxy) {
    Origin origin = proxy.origin();
    return new HttpHost(origin.secure() ? "https" : "http", origin.host(), origin.port());
  }
}
