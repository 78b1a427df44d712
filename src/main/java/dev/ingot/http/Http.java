package dev.ingot.http;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * The one class that speaks HTTP: TLS, proxies, time-outs and redirects.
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
  private final Map<Origin, CloseableHttpClient> clients = new ConcurrentHashMap<>();

  public Http(Invocation invocation, ConnectionOptions connections, Timeouts timeouts) {
    this.invocation = invocation;
    this.connections = connections;
    this.timeouts = timeouts;
    this.proxies = Proxies.from(invocation.environment());
  }

  /** Sends a request once, following redirects. An answer that means "not now" is thrown. */
  public Response send(Request first) throws IOException {
    Request request = first;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Response response = exchange(request);
      if (response.isPassingTrouble()) {
        response.close();
        throw new Retries.TryAgain(response);
      }
      showWarnings(response);
      if (!REDIRECTS.contains(response.status())
          || (response.status() == 303 && !request.seesOther())) {
        return response;
      }
      response.close();
      request = request.redirectedTo(checked(request.address(), response.location()));
    }
    throw Failure.environment("cannot " + first + ": it is redirected in a loop");
  }

  /** An address that the server at {@code from} sent us to, unless going there gives up TLS. */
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

  /** A registry's way to announce a deprecation. Each is shown once. */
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
    Optional<WatchedEntity> entity =
        request.body().map(body -> new WatchedEntity(body, timeouts.silence(), message::cancel));
    entity.ifPresent(message::setEntity);
    long size = request.body().map(Request.Body::size).orElse(0L);
    message.setConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(timeouts.answerAfter(size)))
            .setTargetPreferredAuthSchemes(List.of())
            .setProtocolUpgradeEnabled(false)
            .build());
    CloseableHttpClient client =
        clients.computeIfAbsent(Origin.of(request.address()), origin -> newClient(origin, proxy));
    Route route = new Route(Origin.of(request.address()), proxy);
    HttpClientContext context = contextFor(proxy);
    Response response;
    try {
      ClassicHttpResponse reply = client.executeOpen(null, message, context);
      if (reply.getCode() == 407) {
        throw Failure.environment(
            "the proxy refused the login. Check the user and password in HTTPS_PROXY or HTTP_PROXY");
      }
      HttpEntity content = reply.getEntity();
      InputStream body = content == null ? InputStream.nullInputStream() : content.getContent();
      // A body that was read to its end has given back its connection, which cancelling spares.
      response = new Response(request, reply.getCode(), headersOf(reply), body, message::cancel);
    } catch (IOException | RuntimeException e) {
      message.cancel();
      if (entity.filter(WatchedEntity::stalled).isPresent()) {
        throw new SocketTimeoutException("the upload stalled");
      }
      if (e instanceof IOException trouble && Retries.isUnreachable(trouble)) {
        throw route.unreachable(trouble);
      }
      throw e;
    }
    // The client hands back a refusal of CONNECT as if the server had sent it, but with no TLS.
    if (route.isTunnel() && context.getSSLSession() == null) {
      response.close();
      throw route.refusedTunnel(response);
    }
    return response;
  }

  /** One for each server, as each has its own roots in {@code certs.d}. */
  private CloseableHttpClient newClient(Origin server, Optional<Proxies.Proxy> proxy) {
    TrustedRoots roots =
        new TrustedRoots(invocation.environment(), connections.extraRoots(), server);
    var pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setTlsSocketStrategy(
                new DefaultClientTlsStrategy(
                    roots.context(),
                    HostnameVerificationPolicy.BOTH,
                    new DefaultHostnameVerifier()))
            .setMaxConnTotal(CONNECTIONS_PER_SERVER)
            .setMaxConnPerRoute(CONNECTIONS_PER_SERVER)
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.of(timeouts.connect()))
                    .setSocketTimeout(Timeout.of(timeouts.silence()))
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
    return invocation.cleanup().hold(builder::build, it -> it.close(CloseMode.IMMEDIATE)).value();
  }

  private static HttpClientContext contextFor(Optional<Proxies.Proxy> proxy) {
    ContextBuilder context = ContextBuilder.create();
    proxy
        .filter(it -> !it.user().isEmpty())
        .ifPresent(
            it ->
                context.preemptiveBasicAuth(
                    hostOf(it),
                    new UsernamePasswordCredentials(it.user(), it.password().toCharArray())));
    return context.build();
  }

  private static HttpHost hostOf(Proxies.Proxy proxy) {
    Origin origin = proxy.origin();
    return new HttpHost(origin.secure() ? "https" : "http", origin.host(), origin.port());
  }

  private static Map<String, List<String>> headersOf(ClassicHttpResponse reply) {
    Map<String, List<String>> headers = new HashMap<>();
    for (Header header : reply.getHeaders()) {
      headers
          .computeIfAbsent(header.getName().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
          .add(header.getValue());
    }
    return headers;
  }
}
