package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.Referrers;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a registry's paginated lists of tags and referrers. An incomplete list is an error. */
final class RegistryLists {

  private static final int MAX_PAGES = 1000;
  private static final int TAGS_PER_PAGE = 1000;
  private static final String TAGS = "tags/list?n=" + TAGS_PER_PAGE;
  private static final long MAX_TAG_PAGE_BYTES = 256 << 20;
  private static final Pattern NEXT =
      Pattern.compile("(?i)<([^>]*)>[^<]*\\brel *= *\"?(?:[\\w ]* )?next\\b");

  /** How registries say that they have no referrers API. GHCR points at a web page. */
  private static final Set<Integer> NO_API = Set.of(303, 400, 404, 405, 406, 501);

  private final RegistryReference repository;
  private final RegistryClient client;

  @FunctionalInterface
  private interface Reader<T> {
    /** Empty if the answer means that there is no such list. */
    Optional<Page<T>> read(Response response) throws IOException;
  }

  private record Page<T>(List<T> items, Optional<URI> next) {}

  RegistryLists(RegistryReference repository, RegistryClient client) {
    this.repository = repository;
    this.client = client;
  }

  /** Not every registry sorts its tags, so none can be skipped. */
  List<String> tags(String prefix) {
    String action = "list the tags of " + repository;
    return this.<String>all(
            TAGS,
            action,
            refused -> false,
            response ->
                response.status() == 404
                    ? Optional.empty()
                    : Optional.of(tagsIn(response, prefix, action)))
        .map(tags -> tags.stream().distinct().toList())
        .orElse(List.of());
  }

  /** Whether the registry itself says that it has no such tag. False if it cannot be asked. */
  boolean rulesOut(String tag) {
    String action = "list the tags of " + repository;
    try {
      return this.<String>all(
              TAGS,
              action,
              refused -> false,
              response ->
                  response.status() == 404 && response.errorContains("NAME_UNKNOWN")
                      ? Optional.empty()
                      : Optional.of(tagsIn(response, tag, action)))
          .filter(tags -> tags.contains(tag))
          .isEmpty();
    } catch (Failure e) {
      return false;
    }
  }

  Optional<List<Descriptor>> referrers(Digest subject) {
    String name = repository.withDigest(subject).toString();
    String action = "list the referrers of " + name;
    return all(
        "referrers/" + subject,
        action,
        refused -> lacksApi(refused, subject),
        response -> {
          if (NO_API.contains(response.status())) {
            return Optional.empty();
          }
          response.requireSuccess(action);
          String origin = "the referrers of " + name;
          Manifest index = Manifest.parse(Documents.read(response.body(), origin), origin);
          if (!index.isIndex()) {
            throw response.unexpected(action);
          }
          return Optional.of(new Page<>(index.entries(), linkIn(response)));
        });
  }

  /**
   * Harbor 2.7 answers a path that it does not know with 401 and no challenge. From any other
   * server that could hide referrers, unless its tags show that writers found no API either.
   */
  private boolean lacksApi(Authenticator.Refused refused, Digest subject) {
    return refused.lacksChallenge()
        && (String.valueOf(refused.getMessage()).contains("un-recognized request")
            || tags("sha256-" + subject.hex() + ".").stream().anyMatch(Referrers::isOwnTag));
  }

  private <T> Optional<List<T>> all(
      String path, String action, Predicate<Authenticator.Refused> meansNoList, Reader<T> reader) {
    List<T> items = new ArrayList<>();
    Set<URI> visited = new HashSet<>();
    Optional<URI> next =
        Optional.of(client.retries().run(action, () -> client.request("GET", path).address()));
    while (next.isPresent()) {
      URI address = next.get();
      if (!visited.add(address) || visited.size() > MAX_PAGES) {
        throw Failure.environment("cannot " + action + ": the pagination does not end");
      }
      Optional<Page<T>> page =
          client.retries().run(action, () -> page(address, action, meansNoList, reader));
      if (page.isEmpty()) {
        if (visited.size() > 1) {
          throw Failure.environment("cannot " + action + ": a page is missing");
        }
        return Optional.empty();
      }
      items.addAll(page.get().items());
      next = page.get().next();
    }
    return Optional.of(items);
  }

  private <T> Optional<Page<T>> page(
      URI address, String action, Predicate<Authenticator.Refused> meansNoList, Reader<T> reader)
      throws IOException {
    Request request = Request.of("GET", address).withoutFollowingSeeOther();
    Optional<Response> answer = client.sendUnless(meansNoList, request, client.reading(), action);
    if (answer.isEmpty()) {
      return Optional.empty();
    }
    try (Response response = answer.get()) {
      return reader.read(response);
    }
  }

  private Optional<URI> linkIn(Response response) {
    Matcher link = NEXT.matcher(String.join(",", response.headers("Link")));
    return link.find() ? Optional.of(client.checked(response, link.group(1))) : Optional.empty();
  }

  /** Parsed as a stream, since some registries put all their tags on one page. */
  private Page<String> tagsIn(Response response, String prefix, String action) throws IOException {
    response.requireSuccess(action);
    List<String> tags = new ArrayList<>();
    boolean listed = false;
    int count = 0;
    String last = "";
    try (JsonParser json = Json.MAPPER.createParser(response.body())) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (json.currentLocation().getByteOffset() > MAX_TAG_PAGE_BYTES) {
          throw Failure.environment("cannot " + action + ": the list does not end");
        }
        listed |= token == JsonToken.FIELD_NAME && json.getText().equals("tags");
        if (token == JsonToken.VALUE_STRING && isInTagsArray(json.getParsingContext())) {
          count++;
          last = json.getText();
          if (last.startsWith(prefix)) {
            tags.add(last);
          }
        }
      }
    } catch (JsonProcessingException e) {
      listed = false;
    }
    if (!listed) {
      throw new IOException("the response is not a complete list of tags");
    }
    Optional<URI> next = linkIn(response);
    // The link is optional after a full page. A registry that ignores "last" repeats that page.
    if (next.isEmpty() && count == TAGS_PER_PAGE) {
      URI after = client.request("GET", TAGS + "&last=" + URLEncoder.encode(last, UTF_8)).address();
      next = Optional.of(after).filter(it -> !it.equals(response.request().address()));
    }
    return new Page<>(tags, next);
  }

  private static boolean isInTagsArray(JsonStreamContext context) {
    return context.inArray() && "tags".equals(context.getParent().getCurrentName());
  }
}
