package dev.ingot.oci.store;

import static java.util.stream.Collectors.joining;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.http.Http;
import dev.ingot.http.Origin;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.http.Timeouts;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Documents;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.registry.RegistriesConf;
import dev.ingot.oci.registry.RegistryStore;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens registries and layouts for one run. Creating it does no I/O. */
public final class Stores {
  private final Invocation invocation;
  private final ConnectionOptions connections;
  private final Timeouts timeouts;
  private final Optional<Reference> mirrored;
  private final Map<String, Store> stores = new HashMap<>();
  private final Map<Reference, Manifest> resolved = new ConcurrentHashMap<>();
  private @Nullable Http http;

  public Stores(Invocation invocation, ConnectionOptions connections) {
    this(invocation, connections, Timeouts.DEFAULT);
  }

  public Stores(Invocation invocation, ConnectionOptions connections, Timeouts timeouts) {
    this(invocation, connections, timeouts, Optional.empty());
  }

  private Stores(
      Invocation invocation,
      ConnectionOptions connections,
      Timeouts timeouts,
      Optional<Reference> mirrored) {
    this.mirrored = mirrored;
    this.invocation = invocation;
    this.connections = connections;
    this.timeouts = timeouts;
  }

  /** The repository that contains {@code reference}. It is not contacted or created yet. */
  public synchronized Store open(Reference reference) {
    return stores.computeIfAbsent(reference.name(), name -> create(reference));
  }

  /** Like {@link #open}, but a layout's blobs are read before they are taken to be there. */
  public Store openChecked(Reference reference) {
    return reference instanceof LayoutReference layout
        ? new LayoutStore(layout.directory(), invocation.cleanup(), true)
        : open(reference);
  }

  /** False only if the store says that it has no such manifest. */
  public boolean has(Reference reference) {
    return resolved.computeIfAbsent(reference, name -> find(name).orElse(null)) != null;
  }

  /**
   * The image or index that {@code reference} names. A tag is looked up once, and means the same
   * for the rest of the run.
   *
   * @throws Unavailable if it is not found or cannot be reached
   */
  public Manifest manifest(Reference reference) {
    return resolved.computeIfAbsent(
        reference, name -> find(name).orElseThrow(() -> notFound(name)));
  }

  /**
   * The image for {@code platform}. For any platform, use {@link #images}.
   *
   * @throws Unavailable also if there is none for that platform
   */
  public StoredImage resolve(Reference reference, Platform platform) {
    List<StoredImage> images =
        images(reference, entry -> entry.platform().map(platform::matches).orElse(true));
    return images.stream()
        .filter(image -> platform.matches(image.config().platform()))
        .min(Comparator.comparing(image -> !platform.equals(image.config().platform())))
        .orElseThrow(() -> notFor(platform, reference, images));
  }

  /**
   * Like {@link #resolve}, but tries the mirrors in {@code registries.conf} first. Only for a base:
   * a mirror may lag behind, and so lack a result that would close the gate.
   */
  public StoredImage resolveThroughMirrors(RegistryReference reference, Platform platform) {
    List<RegistriesConf.Source> sources = new RegistriesConf(invocation).sourcesOf(reference);
    for (RegistriesConf.Source mirror : sources.subList(0, sources.size() - 1)) {
      try {
        StoredImage image = resolve(mirror, reference, platform);
        invocation.progress().note("Using the mirror " + mirror.reference());
        return image;
      } catch (Failure e) {
        invocation.cleanup().throwIfStopping();
        invocation.progress().warn("going on without a mirror: " + e.getMessage());
      }
    }
    return resolve(sources.get(sources.size() - 1), reference, platform);
  }

  private StoredImage resolve(RegistriesConf.Source source, Reference origin, Platform platform) {
    if (source.reference().equals(origin) && !source.insecure()) {
      return resolve(origin, platform);
    }
    ConnectionOptions options =
        source.insecure()
            ? connections.alsoAllowingPlainHttp(source.reference().registry())
            : connections;
    return new Stores(invocation, options, timeouts, Optional.of(open(origin).reference()))
        .resolve(source.reference(), platform);
  }

  /** Every image of an index, or the one image that {@code reference} names. Never empty. */
  public List<StoredImage> images(Reference reference) {
    List<StoredImage> images = images(reference, entry -> true);
    if (images.isEmpty()) {
      throw Failure.input(reference + " contains no container image");
    }
    return images;
  }

  /** The platforms of an index, or that of the one image that {@code reference} names. */
  public List<Platform> platforms(Reference reference) {
    List<Descriptor> entries = manifest(reference).entries();
    // The entries are enough where they say it, and a mirror may lack the images of some.
    Stream<Platform> platforms =
        !entries.isEmpty() && entries.stream().allMatch(entry -> entry.platform().isPresent())
            ? entries.stream().flatMap(entry -> entry.platform().stream())
            : images(reference, entry -> true).stream().map(StoredImage::platform);
    return platforms.filter(Platform::isKnown).distinct().toList();
  }

  /** A copy that also trusts these CA certificates. */
  public Stores alsoTrusting(List<X509Certificate> roots) {
    List<X509Certificate> all =
        Stream.concat(connections.extraRoots().stream(), roots.stream()).toList();
    return new Stores(
        invocation, new ConnectionOptions(all, connections.insecureRegistries()), timeouts);
  }

  /**
   * Downloads a file of up to 4 MB, such as a repository's key, with the same roots and proxies.
   */
  public byte[] download(URI address) {
    if (!"https".equalsIgnoreCase(address.getScheme())
        || address.getHost() == null
        || address.getRawUserInfo() != null) {
      throw Failure.input("a download's address must start with https://HOST/");
    }
    String what = "https://" + Origin.of(address) + address.getRawPath();
    String action = "download " + what;
    return new Retries(invocation, timeouts)
        .run(
            action,
            () -> {
              try (Response response = http().send(Request.of("GET", address))) {
                response.requireSuccess(action);
                if (!Origin.of(response.request().address()).secure()) {
                  throw Failure.environment("cannot " + action + ": it redirects to plain HTTP");
                }
                return Documents.read(response.body(), what);
              }
            });
  }

  private List<StoredImage> images(Reference reference, Predicate<Descriptor> wanted) {
    Store store = open(reference);
    Manifest top = manifest(reference);
    return ManifestTree.walk(top, store::manifest, wanted).stream()
        .filter(Manifest::isImage)
        .map(manifest -> StoredImage.read(store, manifest))
        .toList();
  }

  private Optional<Manifest> find(Reference reference) {
    Store store = open(reference);
    if (reference.digest().isPresent()) {
      return store.findManifest(reference.digest().get());
    }
    return reference.tag().map(store::findManifest).orElseGet(store::findDefaultManifest);
  }

  private static Unavailable notFound(Reference reference) {
    boolean untagged =
        reference instanceof RegistryReference
            && reference.tag().isEmpty()
            && reference.digest().isEmpty();
    return new Unavailable(
        reference
            + " was not found"
            + (untagged ? " under the tag latest. Name another tag, or a digest" : ""));
  }

  private Unavailable notFor(Platform platform, Reference reference, List<StoredImage> seen) {
    String offered =
        Stream.concat(
                manifest(reference).entries().stream().flatMap(entry -> entry.platform().stream()),
                seen.stream().map(image -> image.config().platform()))
            .filter(Platform::isKnown)
            .map(Platform::toString)
            .distinct()
            .collect(joining(", "));
    return new Unavailable(
        "%s has no image for %s%s"
            .formatted(
                reference,
                platform,
                offered.isEmpty() ? "" : ", only for " + Documents.printable(offered)));
  }

  private Store create(Reference reference) {
    if (reference instanceof LayoutReference layout) {
      return new LayoutStore(layout.directory(), invocation.cleanup());
    }
    RegistryReference named = (RegistryReference) reference;
    RegistryReference repository =
        new RegistryReference(
            named.registry(), named.repository(), Optional.empty(), Optional.empty());
    return new RegistryStore(repository, mirrored.orElse(repository), invocation, http(), timeouts);
  }

  private synchronized Http http() {
    if (http == null) {
      http = new Http(invocation, connections, timeouts);
    }
    return http;
  }
}
