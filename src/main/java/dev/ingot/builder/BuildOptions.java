package dev.ingot.builder;

import com.google.common.collect.MoreCollectors;
import dev.ingot.builder.engine.Secret;
import dev.ingot.builder.plan.Layers;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.layer.Compression;
import dev.ingot.system.Failure;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/**
 * What the command line says about a build, checked before any work starts.
 *
 * @param platforms by default the engine's, or with {@code push} this machine's
 * @param extraRoots trusted by the steps, and not left in the image
 * @param cacheFrom repositories from which a foundation may be taken
 * @param refresh whether to build the foundation even if one could be reused
 * @param layers of a foundation that is stored in {@code push}, or reused
 * @param verbose whether to show everything that the engine prints
 * @param debug whether to open a shell where a step fails
 */
public record BuildOptions(
    Optional<String> tag,
    Optional<Reference> push,
    List<Platform> platforms,
    List<Secret> secrets,
    List<X509Certificate> extraRoots,
    List<Reference> cacheFrom,
    boolean refresh,
    Compression compression,
    Layers layers,
    boolean verbose,
    boolean debug) {

  public BuildOptions {
    if (tag.isPresent() && !isNameInEngine(tag.get())) {
      throw Failure.input(
          "--tag takes NAME[:TAG], a name in the engine. For a directory, use --push");
    }
    if (push.isPresent() && (push.get().tag().isPresent() || push.get().digest().isPresent())) {
      throw Failure.input(
          "--push takes a repository, such as %s. Only ingot publish moves a tag of your choice"
              .formatted(push.get().name()));
    }
    for (Reference cache : cacheFrom) {
      if (cache.tag().isPresent() || cache.digest().isPresent()) {
        throw Failure.input("--cache-from takes a repository, such as " + cache.name());
      }
    }
    for (Platform platform : platforms) {
      if (!platform.os().equals("linux")) {
        throw Failure.input("cannot build for " + platform + ": Ingot builds Linux images");
      }
    }
    if (secrets.stream().map(Secret::id).distinct().count() < secrets.size()) {
      throw Failure.input("two --secret options have the same id");
    }
  }

  /** A build into the engine, with the default for every other option. */
  static BuildOptions inEngine(String tag, List<Secret> secrets) {
    return new BuildOptions(
        Optional.of(tag),
        Optional.empty(),
        List.of(),
        secrets,
        List.of(),
        List.of(),
        /* refresh= */ false,
        Compression.GZIP,
        Layers.STEPS,
        /* verbose= */ false,
        /* debug= */ false);
  }

  /** The platform of a build for one, if it was given. */
  public Optional<Platform> platform() {
    return platforms.stream().collect(MoreCollectors.toOptional());
  }

  /** The name in the engine of the image of the profile {@code profileName}. */
  String nameInEngine(String profileName) {
    return tag.orElse("localhost/ingot/" + profileName + ":latest");
  }

  /** The same options, for one of the platforms. */
  BuildOptions only(Platform platform, Optional<String> ownTag) {
    return new BuildOptions(
        ownTag,
        push,
        List.of(platform),
        secrets,
        extraRoots,
        cacheFrom,
        refresh,
        compression,
        layers,
        verbose,
        debug);
  }

  private static boolean isNameInEngine(String name) {
    return Reference.parse(name) instanceof RegistryReference parsed && parsed.digest().isEmpty();
  }
}
